/**
 * Reads a stored entry as far as this Cairn understands it. An entry that holds more than that carries its
 * line, so that it is written back as it came. See docs/formats.md.
 */
import * as v from 'valibot';
import { type Attachment, type Entry, entrySchema, envelopeSchema } from './entries';
import { quickCheck } from './quick-check';

/** A symbol goes along when an entry is copied, and no file can forge it. The importer's bundle shares it. */
const STORED = Symbol.for('cairn.stored');

interface Stored {
  line: string;
  /** What was made of the line. Where the entry differs from this, it has been changed since. */
  reading: Fields;
  /** The fields of which the reading shows only a part. An `unknown` entry has `type` here. */
  partlyRead: string[];
  isEssential: boolean;
}

type Fields = Record<string, unknown>;
type Issue = v.BaseIssue<unknown>;

const CHECKS_BY_TYPE = new Map<unknown, (value: unknown) => boolean>(
  entrySchema.options.map((option) => [option.entries.type.literal, quickCheck(option)]),
);

/** `line` is the JSON that `value` was parsed from. Undefined if the value is damaged, or is no entry. */
export function readEntry(value: unknown, line?: string): Entry | undefined {
  if (isObject(value) && CHECKS_BY_TYPE.get(value.type)?.(value)) return value as Entry;
  const parsed = v.safeParse(entrySchema, value);
  // The value itself, and not the schema's copy, so that it serialises as it did when it was written.
  if (parsed.success && !hasUnknownFields(value, parsed.output)) return value as Entry;
  const envelope = v.safeParse(envelopeSchema, value);
  if (!envelope.success) return undefined;

  const { essential, ...fields } = value as Fields;
  const isEssential = essential === true && (!parsed.success || hasUnknownFields(fields, parsed.output));
  const carrying = (reading: Entry, partlyRead: string[]): Entry => {
    const stored: Stored = { line: line ?? JSON.stringify(value), reading, partlyRead, isEssential };
    return Object.assign({ [STORED]: stored }, reading);
  };
  if (parsed.success) return carrying(parsed.output, []);

  const unknownValues = parsed.issues.filter(isUnknownValue);
  if (unknownValues.length === 0 && !isEssential) return undefined;
  const standIns = standInsFor(fields, unknownValues);
  const part = v.safeParse(entrySchema, { ...fields, ...standIns });
  if (part.success) return carrying(part.output, Object.keys(standIns));
  const { message } = fields;
  const unknown = { ...envelope.output, type: 'unknown' as const };
  return carrying(typeof message === 'string' ? { ...unknown, message } : unknown, ['type']);
}

/** The line that the entry carries, with any change made to the entry since. Most entries carry none. */
export function carriedLine(entry: Entry): string | undefined {
  const stored = storedOf(entry);
  if (!stored) return undefined;
  const { line, reading, partlyRead } = stored;
  const changes = Object.entries(entry).filter(
    ([field, now]) =>
      now !== reading[field] &&
      !partlyRead.includes(field) &&
      JSON.stringify(now) !== JSON.stringify(reading[field]),
  );
  if (changes.length === 0) return line;
  return JSON.stringify({ ...(JSON.parse(line) as Fields), ...Object.fromEntries(changes) });
}

/** Whether the user is shown less than the entry says. Unknown fields alone do not count. */
export function isPartlyRead(entry: Entry): boolean {
  return (storedOf(entry)?.partlyRead.length ?? 0) > 0;
}

/** The entry says that it must be understood, and it is not. */
export function forbidsWriting(entry: Entry): boolean {
  return storedOf(entry)?.isEssential ?? false;
}

/** Whether an unknown entry has one of the ids as a value, under whatever name. */
export function namesAnyOf(entry: Entry, ids: ReadonlySet<string>): boolean {
  if (entry.type !== 'unknown') return false;
  const pending: unknown[] = [JSON.parse(carriedLine(entry) ?? 'null')];
  for (const value of pending) {
    if (typeof value === 'string' && ids.has(value)) return true;
    if (isObject(value)) for (const member of Object.values(value)) pending.push(member);
  }
  return false;
}

function storedOf(entry: Entry): Stored | undefined {
  return (entry as { [STORED]?: Stored })[STORED];
}

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

/** `known` is the schema's copy of `value`. An attachment's `file` is the journal's own addition. */
function hasUnknownFields(value: unknown, known: unknown): boolean {
  if (value === known || !isObject(value) || !isObject(known)) return false;
  for (const field in value) {
    const isUnknown = Object.hasOwn(known, field)
      ? hasUnknownFields(value[field], known[field])
      : field !== 'file' || !('kind' in known && 'name' in known);
    if (isUnknown) return true;
  }
  return false;
}

/** A word that is not in our list may be in a later one. Any other fault is damage. */
function isUnknownValue({ type, input }: Issue): boolean {
  return ['variant', 'picklist', 'literal'].includes(type) && typeof input === 'string';
}

/** What is shown in place of the fields that hold unknown blocks, attachments or outcomes. */
function standInsFor(fields: Fields, unknownValues: Issue[]): Fields {
  const placesIn = (field: string): unknown[] =>
    unknownValues.flatMap(({ path }) => (path?.[0].key === field ? [path[1]?.key] : []));
  const [inBlocks, inAttachments, inOutcome] = [
    placesIn('blocks'),
    placesIn('attachments'),
    placesIn('outcome'),
  ];
  const { blocks, attachments, outcome } = fields;
  const standIns: Fields = {};
  if (inBlocks.length > 0 && Array.isArray(blocks)) {
    standIns.blocks = blocks.filter((_, at) => !inBlocks.includes(at));
  }
  if (inAttachments.length > 0 && Array.isArray(attachments)) {
    standIns.attachments = attachments.map((each: Fields, at) =>
      inAttachments.includes(at) ? unreadAttachment(each.name) : each,
    );
  }
  if (inOutcome.includes('kind')) standIns.outcome = { kind: 'stopped' };
  else if (inOutcome.includes('failure') && isObject(outcome) && isObject(outcome.failure)) {
    standIns.outcome = { kind: 'failed', failure: { detail: '', ...outcome.failure, kind: 'invalid' } };
  }
  return standIns;
}

function unreadAttachment(name: unknown): Attachment {
  const text = '[This attachment needs a newer version of Cairn.]';
  return { kind: 'text', name: typeof name === 'string' ? name : 'Attachment', text };
}
