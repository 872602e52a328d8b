/** Where a workspace's files are, and which name a conversation has among them. */
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, remove, statOf, TEMPORARY } from './file-operations';

export const JOURNAL = '.jsonl';
export const NOTES_FILE = 'notes.json';
export const FILES = '.files';
export const DRAFT = '.draft';
export const INDEX = '.index';

/** Lower case only, because many disks ignore case. */
const PLAIN_NAME = /^[a-z0-9][a-z0-9-]{0,63}$/;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/;

export interface JournalFile {
  name: string;
  size: number;
  modifiedAt: number;
}

export function digest(content: string | Buffer): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 32);
}

/** An id may be any string, so only a plain one is used as it is. A name is its own name. */
export function nameOf(id: string): string {
  return PLAIN_NAME.test(id) && !WINDOWS_DEVICE.test(id) ? id : digest(JSON.stringify(id));
}

export function removeIndex(folder: string, name: string): Promise<void> {
  return remove(join(folder, name + INDEX));
}

export function locksFolder(folder: string): string {
  return join(folder, 'locks');
}

export async function journalFile(folder: string, name: string): Promise<JournalFile | undefined> {
  const stats = await statOf(join(folder, name + JOURNAL));
  return stats?.isFile() ? { name, size: stats.size, modifiedAt: stats.mtimeMs } : undefined;
}

/** It differs after every write. Undefined if there is no journal. A worker asks it of them all, so it does not wait. */
export function versionOfJournal(folder: string, name: string): string | undefined {
  const stats = statSync(join(folder, name + JOURNAL), { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

export async function journalFiles(folder: string): Promise<JournalFile[]> {
  const names = await namesEndingIn(folder, [JOURNAL]);
  const files = await Promise.all(names.map((name) => journalFile(folder, name)));
  return files.filter((file) => file !== undefined);
}

/** The conversations that have any file here, even if only what a crash left. */
export function namesWithFiles(folder: string): Promise<string[]> {
  return namesEndingIn(folder, [JOURNAL, JOURNAL + TEMPORARY, FILES, INDEX]);
}

export function namesWithDrafts(folder: string): Promise<string[]> {
  return namesEndingIn(folder, [DRAFT, DRAFT + TEMPORARY]);
}

async function namesEndingIn(folder: string, endings: string[]): Promise<string[]> {
  const names = (await namesIn(folder)).flatMap((file) =>
    endings.filter((ending) => file.endsWith(ending)).map((ending) => file.slice(0, -ending.length)),
  );
  return [...new Set(names)].filter((name) => nameOf(name) === name);
}
