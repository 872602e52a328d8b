/** Joins two journals of one conversation, line by line, so that what Cairn cannot read comes along too. */
import { randomUUID } from 'node:crypto';
import type { Entry } from '../../core/conversation/entries';
import { namesAnyOf } from '../../core/conversation/read-entry';
import { type Header, headerLine, parseLine } from '../../disk/journal-format';

const NEWLINE = 0x0a;

interface StoredLine {
  /** With its line break. */
  bytes: Buffer;
  /** The id of its entry, or its own bytes if it is damaged. */
  key: string;
  entries: Entry[];
  isDamaged: boolean;
}

export interface JournalLines {
  header?: Header;
  lines: StoredLine[];
}

export function readLines(journal: Buffer): JournalLines {
  const read: JournalLines = { lines: [] };
  const whole = journal.at(-1) === NEWLINE ? journal : Buffer.concat([journal, Buffer.of(NEWLINE)]);
  for (let start = 0, end = 0; start < whole.length; start = end) {
    end = whole.indexOf(NEWLINE, start) + 1;
    const bytes = whole.subarray(start, end);
    const line = parseLine(bytes);
    if (line.kind === 'header') {
      const { version } = line.header;
      read.header ??= line.header;
      read.header.version = Math.max(read.header.version, version);
      continue;
    }
    const key = line.damaged ? bytes.toString('latin1') : line.entries[0]?.id;
    if (key !== undefined) read.lines.push({ bytes, key, entries: line.entries, isDamaged: line.damaged });
  }
  return read;
}

/** All that either holds, without what either has erased. Undefined if that is just what `ours` holds. */
export function mergeJournals(id: string, ours: JournalLines, theirs: JournalLines): Buffer[] | undefined {
  const erased = new Set([ours, theirs].flatMap(erasuresIn).flatMap(({ ids }) => ids));
  const [first, second] = hasLostStart(ours, theirs) ? [theirs, ours] : [ours, theirs];
  const merged = new Map<string, StoredLine>();
  for (const line of survivors(first, second, erased)) if (!merged.has(line.key)) merged.set(line.key, line);
  const [hasFirstErased, hasSecondErased] = [hasOwnErasure(first, second), hasOwnErasure(second, first)];
  for (const line of survivors(second, first, erased)) {
    const held = merged.get(line.key);
    if (!held) merged.set(line.key, line);
    // Only an erasure changes a line: it cuts a brief, or moves a trim.
    else if (hasSecondErased) merged.set(line.key, hasFirstErased ? withBothCuts(held, line) : line);
  }
  const lines = [...merged.values()].map(({ bytes }) => bytes);
  const highest = (field: 'version' | 'erasedAt'): number =>
    Math.max(ours.header?.[field] ?? 0, theirs.header?.[field] ?? 0);
  const isSame =
    lines.length === ours.lines.length && ours.lines.every(({ bytes }, at) => lines[at]?.equals(bytes));
  if (isSame && highest('version') === ours.header?.version) return undefined;
  const header = headerLine({
    version: highest('version'),
    generation: randomUUID(),
    erasedAt: highest('erasedAt') || undefined,
    id,
  });
  return [Buffer.from(header), ...lines];
}

/** The exchanges that began after `time`. A date in the future came from a wrong clock, and does not count. */
export function exchangesAfter({ header, lines }: JournalLines, time: number): JournalLines {
  const isLater = ({ type, at }: Entry): boolean => type === 'message' && at > time && at <= Date.now();
  const later = new Set(lines.flatMap(({ entries }) => entries.filter(isLater).map(({ id }) => id)));
  const belongs = (entry: Entry): boolean =>
    later.has(entry.id) || ('message' in entry && later.has(entry.message));
  return { header, lines: lines.filter(({ entries, isDamaged }) => !isDamaged && entries.some(belongs)) };
}

/** As in Delete, damaged lines go with any erasure: nobody can tell whose text they hold. */
function survivors(journal: JournalLines, other: JournalLines, erased: Set<string>): StoredLine[] {
  const isErased = (entry: Entry): boolean =>
    erased.has(entry.id) || ('message' in entry && erased.has(entry.message)) || namesAnyOf(entry, erased);
  const losesDamage = hasOwnErasure(other, journal);
  return journal.lines.filter(
    ({ entries, isDamaged }) => !entries.some(isErased) && !(isDamaged && losesDamage),
  );
}

function erasuresIn({ lines }: JournalLines): Extract<Entry, { type: 'erased' }>[] {
  return lines.flatMap(({ entries }) => entries.filter((entry) => entry.type === 'erased'));
}

function hasOwnErasure(journal: JournalLines, other: JournalLines): boolean {
  const shared = new Set(erasuresIn(other).map(({ id }) => id));
  return erasuresIn(journal).some(({ id }) => !shared.has(id));
}

/** A journal that was made again from workspaceState begins in the middle of the other. */
function hasLostStart(journal: JournalLines, other: JournalLines): boolean {
  const messagesOf = ({ lines }: JournalLines): string[] =>
    lines.filter(({ entries }) => entries[0]?.type === 'message').map(({ key }) => key);
  return messagesOf(other).indexOf(messagesOf(journal)[0] ?? '') > 0;
}

function withBothCuts(one: StoredLine, other: StoredLine): StoredLine {
  const [[brief], [otherBrief]] = [one.entries, other.entries];
  if (brief?.type !== 'handoff' || otherBrief?.type !== 'handoff') return one;
  const kept = new Set(otherBrief.text.split('\n'));
  const text = brief.text.split('\n').filter((line) => kept.has(line));
  const fields = { ...(JSON.parse(one.bytes.toString()) as object), text: text.join('\n') };
  return { ...one, bytes: Buffer.from(`${JSON.stringify(fields)}\n`) };
}
