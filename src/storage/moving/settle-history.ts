/**
 * Decides at start-up which history folder a window uses, and brings history there from wherever this editor
 * kept it before. A folder that only another editor uses is never touched.
 */
import { access, constants, realpath, stat } from 'node:fs/promises';
import { dirname, isAbsolute } from 'node:path';
import type { FolderNotice } from '../../chat/ports/store';
import { causeOfFileError } from '../../core/file-error';
import {
  findHistoryFolder,
  type HistoryChoice,
  isWorkspaceKey,
  workspacesFolder,
} from '../../disk/history-folder';
import { namesIn, statOf } from '../../disk/file-operations';
import { folderOf, folderOfKey, keyOf, readDescription, type WorkspaceIdentity } from '../workspaces';
import { moveWorkspace } from './move-workspace';
import { UsedFolders } from './used-folders';

const IN_A_WORKSPACE = /[\\/]workspaces[\\/][0-9a-f]{32}([\\/]|$)/;
const LOST_ON_REBUILD =
  'This container has no git repository to keep history in, so history will not outlive a rebuild. ' +
  'To keep it, set cairn.history.folder to a mounted folder.';

export interface Settling extends HistoryChoice {
  /** The extension's global storage, where Cairn 0.1 kept history. An uninstall removes it. */
  editorStorage: string;
  workspace: WorkspaceIdentity;
}

export interface SettledHistory {
  /** The history folder. This workspace's history is in it. */
  root: string;
  notices: FolderNotice[];
  /** Resolves when the other workspaces have been moved too, with sentences on what stays behind. */
  moved: Promise<string[]>;
  /** Has the next start look in `root` again, for a window that writes there after the setting has changed. */
  markUsed: () => Promise<void>;
}

/** Never rejects. */
export async function settleHistory(settling: Settling): Promise<SettledHistory> {
  const { editorStorage, workspace } = settling;
  const used = new UsedFolders(editorStorage);
  const { path: root, isLostOnRebuild } = await findHistoryFolder(settling, workspace.path);
  const [problem, known] = await Promise.all([whyUnusable(root), used.all()]);
  const sources = [...known, editorStorage].filter((folder) => folder !== root);
  const markUsed = (folder: string) => () => used.add(folder).catch(() => undefined);

  if (problem) {
    const standIn = await standInAmong(sources, settling);
    const text = `${problem} Until that is mended, history is kept in ${standIn}.`;
    const notices = [{ id: 'unusable', text }];
    return { root: standIn, notices, moved: Promise.resolve([]), markUsed: markUsed(standIn) };
  }
  if (!known.includes(root)) await markUsed(root)();

  const own = keyOf(workspace);
  const waiting = await Promise.all(sources.map(async (source) => ({ source, keys: await keysIn(source) })));
  const notices: FolderNotice[] = isLostOnRebuild
    ? [{ id: 'rebuild', text: LOST_ON_REBUILD, once: true }]
    : [];
  for (const { source, keys } of waiting) {
    const causes = keys.includes(own) ? await move(source, root, own) : [];
    if (causes.length > 0) notices.push({ id: `unmoved ${source}`, text: stayedBehind(source, causes) });
  }

  const moveOthers = async (): Promise<string[]> => {
    const sentences: string[] = [];
    for (const { source, keys } of waiting) {
      const causes: string[] = [];
      for (const key of keys.filter((each) => each !== own)) {
        const target = await rootFor(folderOfKey(source, key), root, settling);
        if (target !== root) await markUsed(target)();
        causes.push(...(await move(source, target, key)));
      }
      if (causes.length > 0) sentences.push(stayedBehind(source, causes));
      await used.forgetEmpty(source).catch(() => undefined);
    }
    return sentences;
  };
  return { root, notices, moved: moveOthers(), markUsed: markUsed(root) };
}

/** A sentence on why history cannot be kept in `folder`, if so. Nothing is created. */
export async function whyUnusable(folder: string): Promise<string | undefined> {
  const refusal = (cause: string): string => `The history folder ${folder} cannot be used: ${cause}.`;
  if (!isAbsolute(folder)) return refusal('its path must be absolute, or begin with ~');
  try {
    let nearest = workspacesFolder(folder);
    while (nearest !== dirname(nearest) && !(await statOf(nearest))) nearest = dirname(nearest);
    if (!(await stat(nearest)).isDirectory()) return refusal(`${nearest} is a file`);
    if (IN_A_WORKSPACE.test(await realpath(nearest)))
      return refusal("it lies inside one workspace's history");
    await access(nearest, constants.R_OK | constants.W_OK);
    return undefined;
  } catch (error) {
    return refusal(causeOfFileError(error));
  }
}

/** Where this workspace's history still is, else the editor's storage, from which the next start moves it. */
async function standInAmong(sources: string[], { editorStorage, workspace }: Settling): Promise<string> {
  for (const source of sources) {
    if (await statOf(folderOf(source, workspace)).catch(() => undefined)) return source;
  }
  return editorStorage;
}

async function keysIn(source: string): Promise<string[]> {
  return (await namesIn(workspacesFolder(source)).catch(() => [])).filter(isWorkspaceKey);
}

/** In a container each repository has its own. A workspace that is gone comes here, where Recover finds it. */
async function rootFor(folder: string, root: string, choice: HistoryChoice): Promise<string> {
  const path = (await readDescription(folder))?.path;
  const isThere = path !== undefined && (await statOf(path).catch(() => undefined));
  return isThere ? (await findHistoryFolder(choice, path)).path : root;
}

async function move(source: string, target: string, key: string): Promise<string[]> {
  const [from, to] = [folderOfKey(source, key), folderOfKey(target, key)];
  if (await isSameFolder(from, to)) return [];
  return moveWorkspace(from, to).catch((error: unknown) => [causeOfFileError(error)]);
}

/** A link, a mount or another case of its letters gives one folder two paths. */
async function isSameFolder(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all(
    [one, other].map((path) => stat(path, { bigint: true }).catch(() => undefined)),
  );
  return a !== undefined && a.dev === b?.dev && a.ino === b.ino;
}

function stayedBehind(source: string, causes: string[]): string {
  const clauses = new Set(causes.map((cause) => cause.replace(/\.$/, '')));
  return (
    `Some history could not be moved out of ${workspacesFolder(source)}: ${[...clauses].join('; ')}. ` +
    'It stays there, and Cairn tries again at the next start.'
  );
}
