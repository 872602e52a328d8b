/** A workspace's notes, in one file beside its journals. See docs/contributing/formats.md. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as v from 'valibot';
import type { NoteStore } from '../chat/ports/memory';
import { causeOfFileError } from '../core/file-error';
import { type Note, noteSchema } from '../core/recall/notes';
import { serial } from '../core/serial';
import {
  parseJson,
  remove,
  removeOrReport,
  statOf,
  TEMPORARY,
  unlessMissing,
  writeAtomically,
} from '../disk/file-operations';
import { Lock } from './journal/lock';
import { NOTES_FILE } from '../disk/layout';

const VERSION = 1;
const fileSchema = v.object({ version: v.literal(VERSION), notes: v.array(noteSchema) });

/** For after an erasure, which may leave the notes themselves as they are. */
export async function removeUnfinishedNotes(folder: string): Promise<string[]> {
  const path = join(folder, NOTES_FILE + TEMPORARY);
  return removeOrReport(path, async () => {
    if (await statOf(path)) await new Lock(folder, 'notes', 'write').duringEvenIfFull(() => remove(path));
  });
}

export function notesIn(folder: string, onWritten?: () => Promise<void>): NoteStore {
  const path = join(folder, NOTES_FILE);
  const lock = new Lock(folder, 'notes', 'write');
  const exclusively = serial();

  /** A file that cannot be understood is never written over, since the user's notes may still be in it. */
  async function load(): Promise<Note[]> {
    const text = await unlessMissing(readFile(path, 'utf8'));
    if (text === undefined) return [];
    const parsed = v.safeParse(fileSchema, parseJson(text.trim()));
    if (!parsed.success) throw new Error(`${path} is damaged, or a newer Cairn wrote it`);
    return parsed.output.notes;
  }

  async function save(change: (notes: Note[]) => Note[]): Promise<Note[]> {
    const notes = change(await load());
    // A write that was cut short has left text there.
    await remove(path + TEMPORARY);
    if (notes.length === 0) await remove(path);
    else await writeAtomically(path, [JSON.stringify({ version: VERSION, notes }, null, 2)]);
    return notes;
  }

  const failing = (what: string) => (error: unknown) => {
    throw new Error(`The notes could not be ${what}: ${causeOfFileError(error)}.`, { cause: error });
  };
  return {
    read: () => load().catch(failing('read')),
    change: async (change) => {
      const notes = await exclusively(() => lock.duringEvenIfFull(() => save(change))).catch(
        failing('changed'),
      );
      await onWritten?.();
      return notes;
    },
  };
}
