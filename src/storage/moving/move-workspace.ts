/**
 * Moves one workspace's history into another folder, which may hold some of it already. Each thing is copied
 * whole and then removed, under the lock that its writers take. So a move can be cut off anywhere and run again.
 */
import { access, constants, rename, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { causeOfFileError } from '../../core/file-error';
import type { Note } from '../../core/recall/notes';
import { DraftFile } from '../drafts/draft-file';
import { makeFolder, namesIn, remove, statOf, TEMPORARY } from '../../disk/file-operations';
import { Catalogue } from '../listing/catalogue';
import { Journal } from '../journal/journal';
import { Lock } from '../journal/lock';
import {
  DRAFT,
  FILES,
  INDEX,
  JOURNAL,
  locksFolder,
  nameOf,
  namesWithDrafts,
  NOTES_FILE,
} from '../../disk/layout';
import { notesIn } from '../notes-file';
import { copyIfLater } from './copy-files';
import { copyJournal } from './copy-journal';
import { hasArrived, recordArrival, type Versioned } from './receipts';

interface MoveStep {
  /** The names in the old folder that go once `copy` has succeeded. */
  files: string[];
  lock: ConstructorParameters<typeof Lock>;
  copy: () => Promise<void>;
}

/** Gives the causes for whatever stays behind. */
export async function moveWorkspace(from: string, to: string): Promise<string[]> {
  await makeFolder(dirname(to));
  // One rename does it all, unless the disks differ or the new folder is in use.
  if (await succeeds(rename(from, to))) {
    await recordArrival(to, await notesAndDraftsIn(to));
    return [];
  }
  const isWritable = await succeeds(access(from, constants.W_OK));
  const causes = new Set<string>();
  for (const { files, lock, copy } of stepsFor(from, to, await namesIn(from))) {
    const move = async (): Promise<void> => {
      await copy();
      for (const file of files) await remove(join(from, file));
    };
    await (isWritable ? new Lock(...lock).duringEvenIfFull(move) : move()).catch((error: unknown) =>
      causes.add(causeOfFileError(error)),
    );
  }
  const leftovers = await new Catalogue(to).removeErasedText();
  // A window that is still open there may have written something new, which waits for the next start.
  if ((await namesIn(from)).every((name) => join(from, name) === locksFolder(from)))
    await succeeds(remove(locksFolder(from)).then(() => rmdir(from)));
  return [...causes, ...leftovers];
}

/** Journals come before drafts, since a cleared conversation takes no draft. The description goes last. */
function stepsFor(from: string, to: string, names: string[]): MoveStep[] {
  const files = new Set(
    names.map((name) => (name.endsWith(TEMPORARY) ? name.slice(0, -TEMPORARY.length) : name)),
  );
  const take = (...endings: string[]): Set<string> =>
    new Set(
      endings.flatMap((ending) =>
        [...files].flatMap((file) => {
          const name = file.slice(0, -ending.length);
          return file.endsWith(ending) && nameOf(name) === name && files.delete(file) ? name : [];
        }),
      ),
    );
  const step = (own: string[], lock: MoveStep['lock'], copy: MoveStep['copy']): MoveStep => ({
    files: own.flatMap((file) => [file, file + TEMPORARY]),
    lock,
    copy,
  });

  const steps = [
    ...[...take(JOURNAL, FILES, INDEX)].map((name) =>
      step([name + JOURNAL, name + FILES, name + INDEX], [from, name, 'write'], () =>
        copyJournal(from, to, name),
      ),
    ),
    ...[...take(DRAFT)].map((name) =>
      step([name + DRAFT], [from, name, 'draft'], () => copyDraft(from, to, name)),
    ),
  ];
  if (files.delete(NOTES_FILE))
    steps.push(step([NOTES_FILE], [from, 'notes', 'write'], () => copyNotes(from, to)));
  if (files.delete('index.json'))
    steps.push(step(['index.json'], [from, 'index', 'describe'], async () => {}));
  files.delete('locks');
  const others = [...files].map((file) =>
    step([file], [from, 'workspace', 'describe'], () =>
      new Lock(to, 'workspace', 'describe').during(() => copyIfLater(join(from, file), join(to, file))),
    ),
  );
  return [...steps, ...others];
}

/** As between two windows, the later draft wins. */
function copyDraft(from: string, to: string, name: string): Promise<void> {
  const [source, target] = [new DraftFile(from, name), new DraftFile(to, name)];
  return new Lock(to, name, 'draft').during(async () => {
    if ((await new Journal(to, name).presence()) === 'cleared') return;
    const draft = await source.read();
    if (draft && (await hasArrived(to, draft))) return;
    if (draft || !(await statOf(target.path))) await copyIfLater(source.path, target.path);
    await recordArrival(to, draft ? [draft] : []);
  });
}

async function copyNotes(from: string, to: string): Promise<void> {
  const [source, target] = [join(from, NOTES_FILE), join(to, NOTES_FILE)];
  const notes = await notesIn(from)
    .read()
    .catch(() => undefined);
  // A file that cannot be understood goes as it is, but never over other notes.
  if (!notes)
    return new Lock(to, 'notes', 'write').during(async () => {
      if (await statOf(target)) throw new Error(`${source} cannot be read`);
      await copyIfLater(source, target);
    });
  const arriving: Note[] = [];
  for (const note of notes) if (!(await hasArrived(to, note))) arriving.push(note);
  await notesIn(to).change((held) => {
    const byId = new Map(held.map((note) => [note.id, note]));
    for (const note of arriving) if (note.at > (byId.get(note.id)?.at ?? -1)) byId.set(note.id, note);
    return [...byId.values()];
  });
  await recordArrival(to, arriving);
}

async function notesAndDraftsIn(folder: string): Promise<Versioned[]> {
  const drafts = (await namesWithDrafts(folder)).map((name) => new DraftFile(folder, name).read());
  const found = await Promise.allSettled([notesIn(folder).read(), ...drafts]);
  return found.flatMap((each): Versioned | Versioned[] => (each.status === 'fulfilled' && each.value) || []);
}

function succeeds(operation: Promise<unknown>): Promise<boolean> {
  return operation.then(
    () => true,
    () => false,
  );
}
