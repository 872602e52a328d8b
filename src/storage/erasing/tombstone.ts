/** Puts the one line that says "cleared" in a journal's place, on a full disk too. */
import { truncate, writeFile } from 'node:fs/promises';
import { isOutOfSpace } from '../../core/file-error';
import { remove, statOf, removeOrReport, TEMPORARY, writeAtomically } from '../../disk/file-operations';
import type { Journal } from '../journal/journal';
import { removeIndex } from '../../disk/layout';
import { TOMBSTONE } from '../../disk/journal-format';

/** Rejects only if the journal is unchanged. `removeClearedFiles` must follow. */
export async function leaveTombstone({ folder, name, path }: Journal): Promise<void> {
  await removeIndex(folder, name);
  try {
    await writeAtomically(path, [TOMBSTONE]);
  } catch (error) {
    if (!isOutOfSpace(error)) throw error;
    await overwriteStart(path);
  }
}

/** Removes all of a cleared conversation but its tombstone, and gives what `removeOrReport` says. */
export async function removeClearedFiles({ folder, name, path, filesFolder }: Journal): Promise<string[]> {
  return [
    ...(await removeOrReport(path, async () => {
      if (((await statOf(path))?.size ?? 0) > TOMBSTONE.length) await truncate(path, TOMBSTONE.length);
      await remove(path + TEMPORARY);
      await removeIndex(folder, name);
    })),
    ...(await removeOrReport(filesFolder, () => remove(filesFolder))),
  ];
}

/** Under the journal's lock. What another window has put in its place meanwhile stays. */
export async function removeTombstone(journal: Journal): Promise<void> {
  if ((await journal.presence()) === 'cleared') await remove(journal.path);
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
