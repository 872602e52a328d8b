/** Erases entries from a journal on a full disk, by writing spaces over their lines. No other line moves. */
import { randomBytes } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import type { Entry } from '../../core/conversation/entries';
import type { TextRange } from '../../core/text';
import { filesNamedIn } from '../../disk/attachment-files';
import { headerLine, parseLine } from '../../disk/journal-format';

const NEWLINE = 0x0a;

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
  const blanks: TextRange[] = [];
  const overwrite = ({ start, end }: TextRange, text: string): boolean => {
    if (Buffer.byteLength(text) > end - start) return false;
    bytes.fill(' ', start, end).write(text, start);
    return true;
  };

  for (const span of spansOf(bytes)) {
    const line = parseLine(bytes.subarray(span.start, span.end));
    if (span.start === 0 && line.kind !== 'header') return undefined;
    if (line.kind === 'header') {
      if (span.start > 0) continue;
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
      const changed = keptById.get(stored.id) ?? stored;
      if (!overwrite(span, JSON.stringify(changed))) return undefined;
    } else {
      for (const file of filesNamedIn(bytes.toString('latin1', span.start, span.end))) used.add(file);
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
function* spansOf(bytes: Buffer): Iterable<TextRange> {
  for (let start = 0; start < bytes.length;) {
    const found = bytes.indexOf(NEWLINE, start);
    const end = found < 0 ? bytes.length : found;
    yield { start, end };
    start = end + 1;
  }
}
