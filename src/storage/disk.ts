/** File operations that are owner-only and survive a crash. */
import type { Stats } from 'node:fs';
import { type FileHandle, mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOfFileError, codeOf } from '../core/file-error';

export const OWNER_ONLY = 0o600;
export const TEMPORARY = '.tmp';
const OWNER_ONLY_FOLDER = 0o700;
const RENAME_ATTEMPTS = 10;
const RETRY_PAUSES_MS = [10, 50];

export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

export function statOf(path: string): Promise<Stats | undefined> {
  return unlessMissing(stat(path));
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await unlessMissing(readdir(folder))) ?? [];
}

export async function makeFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true, mode: OWNER_ONLY_FOLDER });
}

export async function remove(path: string): Promise<void> {
  await unlessMissing(rm(path, { recursive: true, force: true }));
}

/** For a step that must not be lost to a passing fault, such as a virus scanner's hold on a file. */
export async function retrying<T>(task: () => Promise<T>): Promise<T> {
  for (const pause of RETRY_PAUSES_MS) {
    try {
      return await task();
    } catch {
      await sleep(pause);
    }
  }
  return task();
}

/** Removes what an erasure has left at `place`. If it cannot, gives a sentence that tells the user so. */
export function sweep(place: string, task: () => Promise<void>): Promise<string[]> {
  return retrying(task).then(
    () => [],
    (error: unknown) => [`Erased text may remain in ${place}: ${causeOfFileError(error)}.`],
  );
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined if the file cannot be read, or is not JSON. */
export async function readJson(path: string): Promise<unknown> {
  return parseJson(await readFile(path, 'utf8').catch(() => ''));
}

export async function readRange(file: FileHandle, start: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, start);
  return buffer.subarray(0, bytesRead);
}

/**
 * Puts a whole file in place, or leaves the old one. The caller holds a lock: the temporary name is
 * fixed, so that what a crash leaves is overwritten by the next write.
 */
export async function writeAtomically(
  path: string,
  content: Iterable<string | Buffer> | AsyncIterable<string>,
): Promise<void> {
  const temporary = path + TEMPORARY;
  const file = await open(temporary, 'w', OWNER_ONLY);
  try {
    try {
      for await (const piece of content) await file.writeFile(piece);
      await file.datasync();
    } finally {
      await file.close();
    }
    await renameWhenFree(temporary, path);
  } catch (error) {
    await remove(temporary);
    throw error;
  }
  await syncFolder(dirname(path));
}

/** Windows refuses to replace a file while another window or a virus scanner reads it. */
async function renameWhenFree(from: string, to: string): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (attempt === RENAME_ATTEMPTS || !['EPERM', 'EBUSY'].includes(codeOf(error))) throw error;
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
