/** Says whose history a folder holds, and finds the histories of other workspaces. */
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import type { ConversationRecord, OtherWorkspace } from '../chat/ports/store';
import { withoutSpentFragments } from '../core/conversation/erase';
import { causeOfFileError } from '../core/file-error';
import { plural } from '../core/text';
import { commonFolderOf, gitFolderOf, textOf } from '../disk/git-folder';
import { ConversationIndex, unclearedJournals, readOnce } from './index/conversation-index';
import { namesIn, readJson, retrying, statOf, writeAtomically } from './file-operations';
import { Journal } from './journal/journal';
import { NOTES_FILE, digest, nameOf } from './layout';
import { Lock } from './journal/lock';

export interface WorkspaceIdentity {
  /** Its identity. Empty when no folder is open. */
  uri: string;
  name: string;
  /** Its folder or workspace file, if that is on this disk. */
  path?: string;
}

const DESCRIPTION = 'workspace.json';
const KEY = /^[0-9a-f]{32}$/;

const descriptionSchema = v.object({
  name: v.string(),
  uri: v.string(),
  path: v.optional(v.string()),
  repository: v.optional(v.string()),
});

export function folderOf(root: string, { uri }: WorkspaceIdentity): string {
  return join(root, 'workspaces', digest(uri));
}

export function folderOfKey(root: string, key: string): string {
  if (!KEY.test(key)) throw new Error('There is no history for that workspace.');
  return join(root, 'workspaces', key);
}

export async function describeWorkspace(
  folder: string,
  { uri, name, path }: WorkspaceIdentity,
): Promise<void> {
  const description = JSON.stringify({ version: 1, name, uri, path, repository: await repositoryOf(path) });
  const file = join(folder, DESCRIPTION);
  if (JSON.stringify(await readJson(file)) === description) return;
  await new Lock(folder, 'workspace', 'describe').during(() => writeAtomically(file, [description]));
}

export async function otherWorkspaces(root: string, here: WorkspaceIdentity): Promise<OtherWorkspace[]> {
  const repository = await repositoryOf(here.path);
  const others: OtherWorkspace[] = [];
  for (const key of await namesIn(join(root, 'workspaces'))) {
    if (!KEY.test(key) || key === digest(here.uri)) continue;
    const folder = join(root, 'workspaces', key);
    const conversations = (await retrying(() => unclearedJournals(folder)).catch(() => [])).length;
    if (conversations === 0 && !(await statOf(join(folder, NOTES_FILE)).catch(() => undefined))) continue;
    const parsed = v.safeParse(descriptionSchema, await readJson(join(folder, DESCRIPTION)));
    const other = parsed.success ? parsed.output : { name: 'Unknown workspace', uri: folder };
    const sharesRepository = repository !== undefined && other.repository === repository;
    others.push({
      key,
      name: other.name,
      location: other.path ?? other.uri,
      missing: other.path !== undefined && !(await statOf(other.path).catch(() => true)),
      lookalike: sharesRepository || other.name === here.name,
      conversations,
    });
  }
  return others.sort((a, b) => Number(b.missing) - Number(a.missing) || a.name.localeCompare(b.name));
}

/** Gives all that it can read, and then rejects if there was more. */
export async function* readWorkspace(root: string, key: string): AsyncIterable<ConversationRecord> {
  const folder = folderOfKey(root, key);
  const rows = await new ConversationIndex(folder).rows();
  // A file that could not be read has no row.
  const files = await unclearedJournals(folder);
  const names = new Set([...rows.map(({ id }) => nameOf(id)).reverse(), ...files.map(({ name }) => name)]);
  const causes: string[] = [];
  for (const name of names) {
    const journal = new Journal(folder, name);
    const conversation = await readOnce(journal).catch(
      (error: unknown) => void causes.push(causeOfFileError(error)),
    );
    if (conversation && journal.status !== 'cleared' && !conversation.isEmpty)
      yield { id: journal.id, entries: withoutSpentFragments(conversation.entries) };
  }
  if (causes.length > 0) {
    throw new Error(
      `${plural(causes.length, 'conversation')} could not be read: ${[...new Set(causes)].join('; ')}.`,
    );
  }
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
