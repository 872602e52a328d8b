/** Reads a stored entry. One that only a later Cairn understands stays the line that it was. See docs/contributing/formats.md. */
import * as v from 'valibot';
import { type Entry, entrySchema, envelopeSchema } from './entries';

const SCHEMAS_BY_TYPE = new Map<unknown, v.GenericSchema>(
  entrySchema.options.map((option) => [option.entries.type.literal, option]),
);

/** `line` is the JSON that `value` was parsed from. Undefined if the value is damaged, or is no entry. */
export function readEntry(value: unknown, line?: string): Entry | undefined {
  const { type, message, essential } = Object(value) as Record<string, unknown>;
  const issues = v.safeParse(SCHEMAS_BY_TYPE.get(type) ?? entrySchema, value).issues;
  // The value itself, and not the schema's copy, which lacks any field that a later Cairn has added.
  if (!issues) return value as Entry;
  const envelope = v.safeParse(envelopeSchema, value);
  if (!envelope.success || !(essential === true || issues.some(isUnknownWord))) return undefined;
  return {
    ...envelope.output,
    type: 'unknown',
    line: line ?? JSON.stringify(value),
    ...(typeof message === 'string' && { message }),
    ...(essential === true && { essential }),
  };
}

export function lineOf(entry: Entry): string {
  return entry.type === 'unknown' ? entry.line : JSON.stringify(entry);
}

/** A later Cairn has marked it as one that must be understood. */
export function forbidsWriting(entry: Entry): boolean {
  return 'essential' in entry && entry.essential === true;
}

/** Whether an unknown entry has one of the ids as a value, under whatever name. */
export function namesAnyOf(entry: Entry, ids: ReadonlySet<string>): boolean {
  return entry.type === 'unknown' && [...ids].some((id) => entry.line.includes(JSON.stringify(id)));
}

/** A word that is not in our list may be in a later one. Any other fault is damage. */
function isUnknownWord({ type, input }: v.BaseIssue<unknown>): boolean {
  return ['variant', 'picklist', 'literal'].includes(type) && typeof input === 'string';
}
