/** A quick look at every journal. It follows no links, so a missing one hides nothing. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Entry, EntryOf } from '../../core/conversation/entries';
import { unlessMissing } from '../../disk/file-operations';
import { parseLine } from '../../disk/journal-format';
import { JOURNAL } from '../../disk/layout';
import type { Journals } from '../journals';

/** What a conversation was given by a handoff. */
export interface Opening {
  name: string;
  handoff?: EntryOf<'handoff'>;
  pins: EntryOf<'carried'>[];
  /** Its journal has one of the words that were asked for, such as an id. */
  isMatch: boolean;
}

export interface Openings {
  openings: Opening[];
  unread: number;
}

/** `words` are whole JSON strings. */
export async function readOpenings(journals: Journals, names: string[], words: string[]): Promise<Openings> {
  const found: Openings = { openings: [], unread: 0 };
  for (const name of names) {
    const onDisk = await unlessMissing(readFile(join(journals.folder, name + JOURNAL))).catch(
      () => void found.unread++,
    );
    const unsaved = journals.unsaved.get(name) ?? [];
    const stored = onDisk ?? Buffer.alloc(0);
    const parts = [stored, Buffer.from(JSON.stringify(unsaved))];
    const entries = [...entriesOfOpening(stored), ...unsaved];
    found.openings.push({
      name,
      handoff: entries.find((entry) => entry.type === 'handoff'),
      pins: entries.filter((entry) => entry.type === 'carried'),
      isMatch: words.some((word) => parts.some((bytes) => bytes.includes(JSON.stringify(word)))),
    });
  }
  return found;
}

/** A handoff's entries stand before the first message. Text cannot hold the mark, since its quotes are escaped. */
function entriesOfOpening(journal: Buffer): Entry[] {
  const message = journal.indexOf('"type":"message"');
  const end = message < 0 ? journal.length : journal.lastIndexOf('\n', message) + 1;
  return journal
    .toString('utf8', 0, end)
    .split('\n')
    .filter((text) => /"type":"(?:handoff|carried)"/.test(text))
    .map((text) => parseLine(Buffer.from(text)))
    .flatMap((line) => (line.kind === 'entries' ? line.entries : []));
}

/** The pins that were copied from these entries, and from those pins in turn. */
export function pinsFrom(ids: Iterable<string>, openings: Opening[]): Set<string> {
  const pins = openings.flatMap((opening) => opening.pins);
  const origins = new Set(ids);
  const copies = new Set<string>();
  for (let size = -1; size < copies.size;) {
    size = copies.size;
    for (const { id, origin } of pins) if (origins.has(origin) || copies.has(origin)) copies.add(id);
  }
  return copies;
}
