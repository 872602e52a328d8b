/** Reads a chat file that was found, in short turns. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { causeOfFileError } from '../../core/file-error';
import { MAX_IMPORT_BYTES, TOO_LARGE } from '../../core/import/limits';
import { type ImportResult, readImport } from '../../core/import/read-import';
import { forEachYielding } from '../pacing';
import type { ChatFile } from './find-chat-files';

/** Rejects only when `signal` aborts. */
export async function readChatFile(file: ChatFile, now: number, signal?: AbortSignal): Promise<ImportResult> {
  if (file.size > MAX_IMPORT_BYTES) return { ok: false, problem: `The file is ${TOO_LARGE}.` };
  let bytes: Uint8Array;
  try {
    bytes = await readFile(file.path, { signal });
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
  }
  const digest = (text: string): string => createHash('sha256').update(text).digest('hex');
  let result!: ImportResult;
  function* steps(): Iterable<number> {
    result = yield* readImport(bytes, { now, modifiedAt: file.modifiedAt, digest });
  }
  await forEachYielding(steps(), () => undefined, signal);
  return result;
}
