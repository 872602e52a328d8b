/** File operations that are owner-only and survive a crash. */
import type { Stats } from 'node:fs';
import { type FileHandle, mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOfFileError, codeOf } from '../core/file-error';
import { whenFree, type WrittenContent, writeThenRename } from './atomic-write';

export const OWNER_ONLY = 0o600;
export const TEMPORARY = '.tmp';
const OWNER_ONLY_FOLDER = 0o700;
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
  await unlessMissing(whenFree(() => rm(path, { recursive: true, force: true })));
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
export function removeOrReport(place: string, task: () => Promise<void>): Promise<string[]> {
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
export function writeAtomically(path: string, content: WrittenContent): Promise<void> {
  return writeThenRename(path, content, { path: path + TEMPORARY, flags: 'w', mode: OWNER_ONLY });
}
