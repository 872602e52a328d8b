/** Brings one conversation's journal and attachments into another folder, which may have it already. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { idAfter } from '../adopt';
import { removeClearedFiles } from '../erasing/tombstone';
import { statOf } from '../../disk/file-operations';
import { removeIndex } from '../../disk/layout';
import { filesNamedIn, removeFilesExcept } from '../../disk/attachment-files';
import { Journal } from '../journal/journal';
import { TOMBSTONE } from '../../disk/journal-format';
import { Lock } from '../journal/lock';
import { copyIfLater, writeDated } from './copy-files';
import { exchangesAfter, type JournalLines, mergeJournals, readLines } from './merge-journals';

interface StoredJournal extends JournalLines {
  journal: Journal;
  modifiedAt: number;
}

/** The caller holds the lock of the journal in `from`. Doing it twice changes nothing. */
export function copyJournal(from: string, to: string, name: string): Promise<void> {
  const [source, target] = [new Journal(from, name), new Journal(to, name)];
  return new Lock(to, name, 'write').during(async () => {
    if (!(await statOf(source.path))) return;
    if (!(await statOf(target.path))) {
      if ((await source.presence()) === 'present') await copyIfLater(source.filesFolder, target.filesFolder);
      return copyIfLater(source.path, target.path);
    }
    const [ours, theirs] = [await read(target), await read(source)];
    const id = ours.header?.id ?? theirs.header?.id ?? name;
    if (ours.header?.cleared) {
      if (!theirs.header?.cleared) await keepWhatFollowedClear(to, id, theirs, ours.modifiedAt);
    } else if (theirs.header?.cleared) {
      await keepWhatFollowedClear(to, id, ours, theirs.modifiedAt);
      await removeIndex(to, name);
      await writeDated(target.path, [TOMBSTONE], theirs.modifiedAt);
    } else {
      return mergeInto(to, id, ours, theirs);
    }
    const [leftover] = await removeClearedFiles(target);
    if (leftover) throw new Error(leftover);
  });
}

async function read(journal: Journal): Promise<StoredJournal> {
  const stats = await statOf(journal.path);
  const lines = stats ? readLines(await readFile(journal.path)) : { lines: [] };
  return { ...lines, journal, modifiedAt: stats?.mtimeMs ?? 0 };
}

async function mergeInto(
  folder: string,
  id: string,
  ours: StoredJournal,
  theirs: StoredJournal,
): Promise<void> {
  const { name, path, filesFolder } = ours.journal;
  const merged = mergeJournals(id, ours, theirs);
  const lines = merged ?? ours.lines.map(({ bytes }) => bytes);
  const used = new Set(lines.flatMap((line) => filesNamedIn(line.toString('latin1'))));
  for (const file of used) await copyIfLater(join(theirs.journal.filesFolder, file), join(filesFolder, file));
  if (merged) {
    await removeIndex(folder, name);
    await writeDated(path, merged, Math.max(ours.modifiedAt, theirs.modifiedAt));
  }
  await removeFilesExcept(filesFolder, used);
}

/** A window on the other folder never saw the Clear. What was said there since goes where Undo would put it. */
async function keepWhatFollowedClear(
  folder: string,
  id: string,
  uncleared: StoredJournal,
  clearedAt: number,
): Promise<void> {
  const later = { ...uncleared, ...exchangesAfter(uncleared, clearedAt) };
  if (later.lines.length === 0) return;
  const next = new Journal(folder, idAfter(id));
  await new Lock(folder, next.name, 'write').during(async () => {
    const ours = await read(next);
    if (ours.header?.cleared) await keepWhatFollowedClear(folder, next.id, later, ours.modifiedAt);
    else await mergeInto(folder, next.id, ours, later);
  });
}
