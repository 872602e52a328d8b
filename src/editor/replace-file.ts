/** Writes a file that the user chose, keeping its links and its permissions. */
import { randomUUID } from 'node:crypto';
import { access, constants, realpath, stat } from 'node:fs/promises';
import path from 'node:path';
import { writeThenRename } from '../disk/atomic-write';

const WRITE_CHARACTERS = 1 << 18;

/** If anything fails, or `signal` aborts, an existing file stays as it was. */
export async function replaceFile(
  file: string,
  chunks: Iterable<string>,
  signal: AbortSignal,
): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const existing = await stat(target).catch(() => undefined);
  if (existing && !existing.isFile()) throw new Error('it is not a regular file');
  // A rename would get past a read-only mark.
  if (existing) await access(target, constants.W_OK);

  const temporary = path.join(path.dirname(target), `.cairn-${randomUUID()}.tmp`);
  await writeThenRename(target, batches(chunks, signal), {
    path: temporary,
    flags: 'wx',
    mode: existing?.mode,
  });
}

function* batches(chunks: Iterable<string>, signal: AbortSignal): Generator<string> {
  let batch = '';
  for (const chunk of chunks) {
    batch += chunk;
    if (batch.length < WRITE_CHARACTERS) continue;
    signal.throwIfAborted();
    yield batch;
    batch = '';
  }
  signal.throwIfAborted();
  yield batch;
}
