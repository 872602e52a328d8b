/** Erases entries from a journal on a full disk, by writing spaces over their lines. No other line moves. */
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import type { Entry } from '../../core/conversation/entries';
import { headerLine, parseLine } from '../journal/journal-format';

const NEWLINE = 0x0a;

interface Span {
  start: number;
  end: number;
}

/**
 * `kept` ends with the `erased` entry. Gives the attachments' files that are still used, or undefined,
 * with the journal unchanged, if what must be written does not fit where the old lines were.
 */
export async function eraseInPlace(
  path: string,
  id: string,
  kept: readonly Entry[],
): Promise<Set<string> | undefined> {
  const bytes = await readFile(path);
  const keptById = new Map(kept.map((entry) => [entry.id, entry]));
  const used = new Set<string>();
  const blanks: Span[] = [];
  const overwrite = ({ start, end }: Span, text: string): boolean => {
    if (Buffer.byteLength(text) > end - start) return false;
    bytes.fill(' ', start, end).write(text, start);
    return true;
  };

  for (const span of spansOf(bytes)) {
    const line = parseLine(bytes.subarray(span.start, span.end));
    if (line.kind === 'newer' || (span.start === 0) !== (line.kind === 'header')) return undefined;
    if (line.kind === 'header') {
      // A short generation leaves room for the time.
      const header = headerLine({ generation: randomBytes(5).toString('hex'), erasedAt: Date.now(), id });
      if (!overwrite(span, header.trimEnd())) return undefined;
      continue;
    }
    const stored = line.entries.find((entry) => keptById.has(entry.id));
    if (!stored) {
      const last = blanks.at(-1);
      if (last?.end === span.start - 1) last.end = span.end;
      else blanks.push(span);
    } else if (line.damaged) {
      return undefined;
    } else if (stored.type === 'trim' || stored.type === 'handoff') {
      if (!overwrite(span, JSON.stringify(keptById.get(stored.id)))) return undefined;
    } else if ('attachments' in stored) {
      for (const each of stored.attachments) if ('file' in each) used.add(String(each.file));
    }
  }
  for (const blank of blanks) overwrite(blank, '');
  const erased = kept.at(-1);
  const mustRecord = erased?.type === 'erased' && erased.ids.length > 0;
  if (mustRecord && !blanks.some((blank) => overwrite(blank, JSON.stringify(erased)))) return undefined;
  await writeFile(path, bytes, { flag: 'r+', flush: true });
  return used;
}

/** Each line without its line break. */
function* spansOf(bytes: Buffer): Iterable<Span> {
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    yield { start, end };
    start = end + 1;
  }
}
