/** Writes a file whole or not at all, even across a crash. */
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../core/file-error';

/** With their growing pauses, these take nearly four seconds. */
const ATTEMPTS_WHILE_HELD = 20;

export type WrittenContent = Iterable<string | Buffer> | AsyncIterable<string>;

/** The file that is filled first, and then renamed. It must be on the same disk. */
export interface TemporaryFile {
  path: string;
  flags: 'w' | 'wx';
  mode: number | undefined;
}

export async function writeThenRename(
  path: string,
  content: WrittenContent,
  temporary: TemporaryFile,
): Promise<void> {
  const file = await open(temporary.path, temporary.flags, temporary.mode);
  try {
    try {
      for await (const piece of content) await file.writeFile(piece);
      await file.datasync();
    } finally {
      await file.close();
    }
    await whenFree(() => rename(temporary.path, path));
  } catch (error) {
    await rm(temporary.path, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}

/** Windows refuses to replace or remove a file while another window or a virus scanner reads it. */
export async function whenFree(operation: () => Promise<void>): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await operation();
    } catch (error) {
      if (attempt === ATTEMPTS_WHILE_HELD || !['EPERM', 'EBUSY'].includes(codeOf(error))) throw error;
      await sleep(attempt * 20);
    }
  }
}

async function syncFolder(path: string): Promise<void> {
  // Windows and some network disks cannot sync a folder.
  const folder = await open(path, 'r').catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close().catch(() => undefined);
}
