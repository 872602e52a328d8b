/** Writes a file whole or not at all. */
import { randomUUID } from 'node:crypto';
import { access, constants, open, realpath, rename, rm, stat } from 'node:fs/promises';
import path from 'node:path';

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
  const handle = await open(temporary, 'wx', existing?.mode);
  try {
    try {
      for (const batch of batches(chunks)) {
        signal.throwIfAborted();
        await handle.appendFile(batch);
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, target);
  } finally {
    await rm(temporary, { force: true });
  }
}

function* batches(chunks: Iterable<string>): Generator<string> {
  let batch = '';
  for (const chunk of chunks) {
    batch += chunk;
    if (batch.length < WRITE_CHARACTERS) continue;
    yield batch;
    batch = '';
  }
  yield batch;
}
