/** The lines of a journal, and what can be made of a damaged one. See docs/contributing/formats.md. */
import { isUtf8 } from 'node:buffer';
import * as v from 'valibot';
import type { Entry } from '../core/conversation/entries';
import { readEntry } from '../core/conversation/read-entry';
import { parseJson } from './file-operations';

const FORMAT = 'cairn-journal';
export const JOURNAL_VERSION = 2;
const MAX_SALVAGE_ATTEMPTS = 16;

/** Every version must heed it. It is shorter than any journal, so a file's size tells that it is cleared. */
export const TOMBSTONE = `${JSON.stringify({ format: FORMAT, version: 1, cleared: true })}\n`;

const headerSchema = v.object({
  format: v.literal(FORMAT),
  version: v.number(),
  cleared: v.fallback(v.boolean(), false),
  erasedAt: v.fallback(v.number(), 0),
  id: v.fallback(v.optional(v.string()), undefined),
});

export type Header = v.InferOutput<typeof headerSchema>;

export type JournalLine =
  { kind: 'header'; header: Header } | { kind: 'entries'; entries: Entry[]; damaged: boolean };

/** `generation` differs at each rewrite, and stands early so that readers notice it in the first bytes. */
export function headerLine(fields: {
  version?: number;
  generation: string;
  erasedAt?: number;
  id: string;
}): string {
  return `${JSON.stringify({ format: FORMAT, version: JOURNAL_VERSION, ...fields })}\n`;
}

/** A newer header as an entry, so that a copy of the conversation is read-only too. */
export function entriesForHeader({ version, cleared }: Header): Entry[] {
  if (version <= JOURNAL_VERSION || cleared) return [];
  const entry = readEntry({ type: FORMAT, id: `${FORMAT}-${version}`, at: 0, essential: true, version });
  return entry ? [entry] : [];
}

export function parseLine(bytes: Buffer): JournalLine {
  const text = bytes.toString('utf8').trim();
  if (!text) return { kind: 'entries', entries: [], damaged: false };
  const value = parseJson(text);
  const entry = readEntry(value, text);
  if (entry) return { kind: 'entries', entries: [entry], damaged: !isUtf8(bytes) };
  const header = v.safeParse(headerSchema, value);
  if (header.success) return { kind: 'header', header: header.output };
  return { kind: 'entries', entries: value === undefined ? salvage(text) : [], damaged: true };
}

/** Finds whole entries in a line that lost a line break, or has NULs or other bytes around them. */
function salvage(text: string): Entry[] {
  const entries: Entry[] = [];
  const outermostStart = /(?<!":|\[|\},)\{"/g;
  let failures = 0;
  let found: RegExpExecArray | null;
  while (failures < MAX_SALVAGE_ATTEMPTS && (found = outermostStart.exec(text))) {
    const end = endOfObject(text, found.index);
    const piece = text.slice(found.index, end);
    const entry = readEntry(parseJson(piece), piece);
    if (entry) {
      entries.push(entry);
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
