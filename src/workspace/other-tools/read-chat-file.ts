/** Reads a file of conversations, in short turns. */
import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Importer } from '../../chat/ports/importer';
import { causeOfFileError } from '../../core/file-error';
import { MAX_IMPORT_BYTES } from '../../core/import/limits';
import { type ImportResult, readImport } from '../../core/import/read-import';
import { formatCount } from '../../core/text';
import { forEachYielding } from '../pacing';

const MEGABYTE = 1024 * 1024;

export const readChatFile: Importer['readChatFile'] = async (file, { now, signal, advance }) => {
  if (file.size > MAX_IMPORT_BYTES) {
    const size = formatCount(Math.ceil(file.size / MEGABYTE));
    return { ok: false, problem: `It is ${size} MB, and the limit is ${MAX_IMPORT_BYTES / MEGABYTE} MB.` };
  }
  let bytes: Uint8Array;
  try {
    bytes = await (file.load?.() ?? readFile(file.path, { signal }));
  } catch (error) {
    signal?.throwIfAborted();
    return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
  }
  const digest = (text: string): string => createHash('sha256').update(text).digest('hex');
  let result!: ImportResult;
  function* steps(): Iterable<number> {
    result = yield* readImport(bytes, { now, modifiedAt: file.modifiedAt, digest });
  }
  await forEachYielding(steps(), (share) => advance?.(share), signal);
  return result;
};
