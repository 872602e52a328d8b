/** Where history lives, and which folder in there is a workspace's. It needs no editor. */
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';
import { commonFolderOf, gitFolderAround } from './git-folder';
import { digest } from './layout';

/** The editor's names for a remote whose home a rebuild erases, and the variables that are set there. */
const CONTAINER_REMOTES = ['dev-container', 'codespaces'];
const CONTAINER_VARIABLES = ['REMOTE_CONTAINERS', 'CODESPACES', 'DEVCONTAINER'];

export interface HistoryChoice {
  /** `cairn.history.folder`. */
  setting?: string;
  /** The editor's `env.remoteName`. */
  remoteName?: string;
}

export interface HistoryFolder {
  /** It is relative only if the user gave it so. */
  path: string;
  isLostOnRebuild: boolean;
}

/** `workspacePath` is the workspace's folder or workspace file. It matters only in a container. */
export async function findHistoryFolder(
  { setting, remoteName = '' }: HistoryChoice,
  workspacePath: string | undefined,
): Promise<HistoryFolder> {
  const chosen = setting || process.env.CAIRN_HISTORY_FOLDER;
  if (chosen) return { path: chosen.replace(/^~(?=$|[\\/])/, homedir), isLostOnRebuild: false };
  const isContainer =
    CONTAINER_REMOTES.includes(remoteName) ||
    CONTAINER_VARIABLES.some((name) => process.env[name] === 'true');
  const gitFolder = isContainer && workspacePath && (await gitFolderAround(workspacePath));
  if (gitFolder) return { path: join(await commonFolderOf(gitFolder), 'cairn'), isLostOnRebuild: false };
  return { path: userDataFolder(), isLostOnRebuild: isContainer };
}

function userDataFolder(): string {
  const { platform } = process;
  const { data } = envPaths(platform === 'darwin' || platform === 'win32' ? 'Cairn' : 'cairn', {
    suffix: '',
  });
  // On Windows the library adds a folder `Data`.
  return platform === 'win32' ? dirname(data) : data;
}

/** `uri` is the workspace's address as the editor spells it, or empty when no folder is open. */
export function workspaceKey(uri: string): string {
  return digest(uri);
}

export function isWorkspaceKey(name: string): boolean {
  return /^[0-9a-f]{32}$/.test(name);
}

/** Holds one folder for each workspace, named by its key. */
export function workspacesFolder(historyFolder: string): string {
  return join(historyFolder, 'workspaces');
}

export function workspaceFolder(historyFolder: string, uri: string): string {
  return join(workspacesFolder(historyFolder), workspaceKey(uri));
}
