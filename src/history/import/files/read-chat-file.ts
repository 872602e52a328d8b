/** Reads a file of conversations, in short turns. */
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { type FileHandle, open } from 'node:fs/promises';
import type { Importer, ReadOptions } from '../../../chat/ports/importer';
import { causeOfFileError } from '../../../core/file-error';
import type { Bytes } from './decode';
import { MAX_IMPORT_BYTES } from '../limits';
import { type ImportResult, readImport } from '../read-import';
import { formatCount } from '../../../core/text';
import { bytesOf } from './file-bytes';

const MEGABYTE = 1024 * 1024;

export const readChatFile: Importer['readChatFile'] = async (file, options) => {
  if (file.size > MAX_IMPORT_BYTES) {
    const size = formatCount(Math.ceil(file.size / MEGABYTE));
    return { ok: false, problem: `It is ${size} MB, and the limit is ${MAX_IMPORT_BYTES / MEGABYTE} MB.` };
  }
  let handle: FileHandle | undefined;
  try {
    let bytes: Bytes | undefined;
    try {
      bytes = await file.load?.();
      if (!bytes) {
        handle = await open(file.path, 'r');
        bytes = bytesOf(handle, (await handle.stat()).size);
      }
    } catch (error) {
      options.signal?.throwIfAborted();
      return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
    }
    return await readInTurns(bytes, file.modifiedAt, options);
  } finally {
    await handle?.close().catch(() => undefined);
  }
};

async function readInTurns(
  bytes: Bytes,
  modifiedAt: number,
  { now, signal, advance }: ReadOptions,
): Promise<ImportResult> {
  const digest = (text: string): string => createHash('sha256').update(text).digest('hex');
  let result!: ImportResult;
  function* steps(): Iterable<number> {
    result = yield* readImport(bytes, { now, modifiedAt, digest });
  }
  let count = 0;
  for (const share of steps()) {
    advance?.(share);
    if (count++ % 50 === 0) await setImmediate(undefined, { signal });
  }
  return result;
}
