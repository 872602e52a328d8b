/** Copies files so that each is whole and on the disk, or not there at all. */
import { readFile, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makeFolder, namesIn, statOf, TEMPORARY, writeAtomically } from '../../disk/file-operations';

/** Copies a file, or a folder's files, unless a later one is there. Times are kept: they order conversations. */
export async function copyIfLater(from: string, to: string): Promise<void> {
  const [source, target] = await Promise.all([statOf(from), statOf(to)]);
  if (source?.isDirectory()) {
    for (const name of await namesIn(from)) {
      if (!name.endsWith(TEMPORARY)) await copyIfLater(join(from, name), join(to, name));
    }
  } else if (source && !(target?.isFile() && target.mtimeMs >= source.mtimeMs)) {
    await writeDated(to, [await readFile(from)], source.mtimeMs);
  }
}

export async function writeDated(
  path: string,
  content: (string | Buffer)[],
  modifiedAt: number,
): Promise<void> {
  await makeFolder(dirname(path));
  await writeAtomically(path, [Buffer.concat(content.map((piece) => Buffer.from(piece)))]);
  await utimes(path, new Date(), modifiedAt / 1000);
}
