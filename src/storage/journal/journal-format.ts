/** The lines of a journal, and what can be made of a damaged one. See docs/formats.md. */
import { isUtf8 } from 'node:buffer';
import * as v from 'valibot';
import { type Entry, entrySchema } from '../../core/conversation/entries';
import { parseJson } from '../disk';

const FORMAT = 'cairn-journal';
const VERSION = 1;
const MAX_SALVAGE_ATTEMPTS = 16;

/** Shorter than any other header, so a file's size tells that it holds no conversation. */
export const TOMBSTONE = `${JSON.stringify({ format: FORMAT, version: VERSION, cleared: true })}\n`;

const headerSchema = v.object({
  format: v.literal(FORMAT),
  version: v.number(),
  cleared: v.fallback(v.boolean(), false),
  erasedAt: v.fallback(v.number(), 0),
  id: v.fallback(v.optional(v.string()), undefined),
});
const stampedSchema = v.object({ type: v.pipe(v.string(), v.regex(/^[\w-]+$/)), id: v.string() });
const KNOWN_TYPES: string[] = entrySchema.options.map((option) => option.entries.type.literal);

export type Header = v.InferOutput<typeof headerSchema>;

export type Line =
  | { kind: 'header'; header: Header }
  | { kind: 'entries'; entries: Entry[]; damaged: boolean }
  | { kind: 'newer' };

/** `generation` differs at each rewrite, and stands early so that readers notice it in the first bytes. */
export function headerLine(fields: { generation: string; erasedAt?: number; id: string }): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...fields })}\n`;
}

/** Checks a value without rebuilding it, so that it serialises as it did when it was written. */
export function isEntry(value: unknown): value is Entry {
  return v.is(entrySchema, value);
}

export function parseLine(bytes: Buffer): Line {
  const text = bytes.toString('utf8').trim();
  if (!text) return { kind: 'entries', entries: [], damaged: false };
  const value = parseJson(text);
  if (isEntry(value)) return { kind: 'entries', entries: [value], damaged: !isUtf8(bytes) };
  const header = v.safeParse(headerSchema, value);
  if (header.success) {
    return header.output.version > VERSION ? { kind: 'newer' } : { kind: 'header', header: header.output };
  }
  if (v.is(stampedSchema, value) && !resemblesKnownType(value.type)) return { kind: 'newer' };
  return { kind: 'entries', entries: value === undefined ? salvage(text) : [], damaged: true };
}

/** One changed letter is damage. Taking it for a newer format would hide the whole conversation. */
function resemblesKnownType(type: string): boolean {
  return KNOWN_TYPES.some(
    (known) =>
      known.length === type.length && [...known].filter((letter, at) => letter !== type[at]).length <= 1,
  );
}

/** Finds whole entries in a line that lost a line break, or has NULs or other bytes around them. */
function salvage(text: string): Entry[] {
  const entries: Entry[] = [];
  const outermostStart = /(?<!":|\[|\},)\{"/g;
  let failures = 0;
  let found: RegExpExecArray | null;
  while (failures < MAX_SALVAGE_ATTEMPTS && (found = outermostStart.exec(text))) {
    const end = endOfObject(text, found.index);
    const value = parseJson(text.slice(found.index, end));
    if (isEntry(value)) {
      entries.push(value);
      outermostStart.lastIndex = end;
    } else {
      failures++;
    }
  }
  return entries;
}

function endOfObject(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && character === '{') depth++;
    else if (!inString && character === '}' && --depth === 0) return at + 1;
  }
  return text.length;
}
