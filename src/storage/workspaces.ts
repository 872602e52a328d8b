/** Says whose history a folder holds, and finds the histories of other workspaces. */
import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { ConversationRecord, Draft, OtherWorkspace } from '../chat/ports/store';
import { withoutSpentFragments } from '../core/conversation/erase';
import { causeOfFileError } from '../core/file-error';
import { plural } from '../core/text';
import { commonFolderOf, gitFolderOf, textOf } from '../disk/git-folder';
import { isWorkspaceKey, workspaceFolder, workspaceKey, workspacesFolder } from '../disk/history-folder';
import { Catalogue, unclearedJournals, readOnce } from './listing/catalogue';
import { namesIn, readJson, retrying, statOf, writeAtomically } from '../disk/file-operations';
import { Journal } from './journal/journal';
import { DraftFile } from './drafts/draft-file';
import { NOTES_FILE, digest, nameOf, namesWithDrafts } from '../disk/layout';
import { Lock } from './journal/lock';

export interface WorkspaceIdentity {
  /** Its identity. Empty when no folder is open. */
  uri: string;
  name: string;
  /** Its folder or workspace file, if that is on this disk. */
  path?: string;
  /** The folders of a saved workspace. */
  folderUris?: string[];
}

const DESCRIPTION = 'workspace.json';
const LIKENESS = { name: 1, repository: 2, ownFolder: 3, inode: 4 };

const descriptionSchema = v.object({
  name: v.string(),
  uri: v.string(),
  path: v.optional(v.string()),
  repository: v.optional(v.string()),
  inode: v.optional(v.string()),
  folderUris: v.optional(v.array(v.string())),
});

type Description = v.InferOutput<typeof descriptionSchema>;
type FoundWorkspace = Omit<OtherWorkspace, 'conversations' | 'drafts'>;

export function keyOf({ uri }: WorkspaceIdentity): string {
  return workspaceKey(uri);
}

export function folderOf(root: string, workspace: WorkspaceIdentity): string {
  return workspaceFolder(root, workspace.uri);
}

export function folderOfKey(root: string, key: string): string {
  if (!isWorkspaceKey(key)) throw new Error('There is no history for that workspace.');
  return join(workspacesFolder(root), key);
}

export async function describeWorkspace(folder: string, workspace: WorkspaceIdentity): Promise<void> {
  const description = JSON.stringify({ version: 1, ...(await descriptionOf(workspace)) });
  const file = join(folder, DESCRIPTION);
  if (JSON.stringify(await readJson(file)) === description) return;
  await new Lock(folder, 'workspace', 'describe').during(() => writeAtomically(file, [description]));
}

export async function readDescription(folder: string): Promise<Description | undefined> {
  const parsed = v.safeParse(descriptionSchema, await readJson(join(folder, DESCRIPTION)));
  return parsed.success ? parsed.output : undefined;
}

/** The likeliest to be an earlier form of this workspace comes first. No journal is opened. */
export async function otherWorkspaces(root: string, here: WorkspaceIdentity): Promise<FoundWorkspace[]> {
  const own = await descriptionOf(here);
  const others: { found: FoundWorkspace; likeness: number }[] = [];
  for (const key of await namesIn(workspacesFolder(root))) {
    if (!isWorkspaceKey(key) || key === keyOf(here)) continue;
    const folder = folderOfKey(root, key);
    const other = (await readDescription(folder)) ?? { name: 'Unknown workspace', uri: folder };
    const missing = other.path !== undefined && !(await statOf(other.path).catch(() => true));
    const likeness = here.folderUris?.includes(other.uri)
      ? LIKENESS.ownFolder
      : missing
        ? likenessOf(other, own)
        : 0;
    const location = other.path ?? other.uri;
    others.push({ found: { key, name: other.name, location, missing, lookalike: likeness > 0 }, likeness });
  }
  return others
    .sort(
      (a, b) =>
        b.likeness - a.likeness ||
        Number(b.found.missing) - Number(a.found.missing) ||
        a.found.name.localeCompare(b.found.name),
    )
    .map(({ found }) => found);
}

/** Those from which Recover would bring something, with how much. */
export async function countedWorkspaces(
  root: string,
  here: WorkspaceIdentity,
  only?: 'lookalikes',
): Promise<OtherWorkspace[]> {
  const counted: OtherWorkspace[] = [];
  for (const found of await otherWorkspaces(root, here)) {
    if (only && !found.lookalike) continue;
    const folder = folderOfKey(root, found.key);
    const files = await retrying(() => unclearedJournals(folder)).catch(() => []);
    // A file that cannot be read has no row, and counts: Recover says what is wrong with it.
    const rows = await new Catalogue(folder).rows().catch(() => []);
    const conversations = files.length - rows.filter(({ unlisted }) => unlisted).length;
    const drafts = (await draftsIn(folder)).size;
    const hasNotes = await statOf(join(folder, NOTES_FILE)).catch(() => undefined);
    if (conversations + drafts > 0 || hasNotes) counted.push({ ...found, conversations, drafts });
  }
  return counted;
}

async function descriptionOf({ name, uri, path, folderUris }: WorkspaceIdentity): Promise<Description> {
  const members = folderUris?.includes(uri) ? {} : { folderUris };
  return { name, uri, path, repository: await repositoryOf(path), inode: await inodeOf(path), ...members };
}

function likenessOf(missing: Description, own: Description): number {
  if (own.inode && missing.inode === own.inode) return LIKENESS.inode;
  if (own.repository && missing.repository)
    return missing.repository === own.repository ? LIKENESS.repository : 0;
  return missing.name === own.name ? LIKENESS.name : 0;
}

/** Gives all that it can read, and then rejects if there was more. */
export async function* readWorkspace(root: string, key: string): AsyncIterable<ConversationRecord> {
  const folder = folderOfKey(root, key);
  const rows = await new Catalogue(folder).rows();
  // A file that could not be read has no row.
  const files = await unclearedJournals(folder);
  const names = new Set([...rows.map(({ id }) => nameOf(id)).reverse(), ...files.map(({ name }) => name)]);
  const causes: string[] = [];
  const drafts = await draftsIn(folder);
  const listed = new Set(rows.flatMap(({ id, unlisted }) => (unlisted ? [] : id)));
  for (const [id, draft] of drafts) if (!listed.has(id)) yield { id, entries: [], draft };
  for (const name of names) {
    const journal = new Journal(folder, name);
    const conversation = await readOnce(journal).catch(
      (error: unknown) => void causes.push(causeOfFileError(error)),
    );
    if (conversation && journal.status !== 'cleared' && !conversation.isEmpty)
      yield {
        id: journal.id,
        entries: withoutSpentFragments(conversation.entries),
        draft: drafts.get(journal.id),
      };
  }
  if (causes.length > 0) {
    throw new Error(
      `${plural(causes.length, 'conversation')} could not be read: ${[...new Set(causes)].join('; ')}.`,
    );
  }
}

async function draftsIn(folder: string): Promise<Map<string, Draft>> {
  const drafts = new Map<string, Draft>();
  for (const name of await namesWithDrafts(folder).catch(() => [])) {
    const draft = await new DraftFile(folder, name).read().catch(() => undefined);
    if (draft) drafts.set(draft.id, draft);
  }
  return drafts;
}

/** It stays the same when a folder is renamed or moved on one disk. The time tells a number that is used again. */
async function inodeOf(path: string | undefined): Promise<string | undefined> {
  const stats = path === undefined ? undefined : await stat(path, { bigint: true }).catch(() => undefined);
  return stats?.ino ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

/** A hash of the repository's remote, the same over SSH and HTTPS, made without any credentials in it. */
async function repositoryOf(path: string | undefined): Promise<string | undefined> {
  if (path === undefined) return undefined;
  const project = path.endsWith('.code-workspace') ? dirname(path) : path;
  const common = await commonFolderOf(await gitFolderOf(project));
  const remote = remoteIn(await textOf(join(common, 'config')));
  if (!remote) return undefined;
  const address = remote.slice(remote.lastIndexOf('@') + 1).replace(/^\w+:\/\//, '');
  return digest(
    address
      .replace(':', '/')
      .replace(/(\.git)?\/?$/, '')
      .toLowerCase(),
  );
}

/** The address of `origin`, else of the first remote. */
function remoteIn(config: string): string | undefined {
  const addresses = new Map<string, string>();
  let remote: string | undefined;
  for (const line of config.split('\n').map((each) => each.trim())) {
    if (line.startsWith('[')) remote = /^\[remote "([^"]*)"/.exec(line)?.[1];
    const address = /^url\s*=(.*)/.exec(line)?.[1];
    if (remote && address) addresses.set(remote, address.trim());
  }
  return addresses.get('origin') ?? [...addresses.values()][0];
}
