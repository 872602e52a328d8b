/** Puts the one line that says "cleared" in a journal's place, on a full disk too. */
import { truncate, writeFile } from 'node:fs/promises';
import { isOutOfSpace } from '../../core/file-error';
import { remove, statOf, sweep, TEMPORARY, writeAtomically } from '../disk';
import type { Journal } from '../journal/journal';
import { TOMBSTONE } from '../journal/journal-format';

/** Rejects only if the journal is unchanged. `sweepCleared` must follow. */
export async function leaveTombstone({ path }: Journal): Promise<void> {
  try {
    await writeAtomically(path, [TOMBSTONE]);
  } catch (error) {
    if (!isOutOfSpace(error)) throw error;
    await overwriteStart(path);
  }
}

/** Removes all of a cleared conversation but its tombstone, and gives what `sweep` says. */
export async function sweepCleared({ path, filesFolder }: Journal): Promise<string[]> {
  return [
    ...(await sweep(path, async () => {
      if (((await statOf(path))?.size ?? 0) > TOMBSTONE.length) await truncate(path, TOMBSTONE.length);
      await remove(path + TEMPORARY);
    })),
    ...(await sweep(filesFolder, () => remove(filesFolder))),
  ];
}

async function overwriteStart(path: string): Promise<void> {
  try {
    await writeFile(path, TOMBSTONE, { flag: 'r+' });
  } catch (error) {
    if (!isOutOfSpace(error)) throw error;
    // A disk that copies on write needs room even for that, so the room is made first.
    await remove(path);
    await writeAtomically(path, [TOMBSTONE]).catch(() => undefined);
  }
}
