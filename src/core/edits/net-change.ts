/** What all of a file's proposals come to, for its row in the panel. */
import type { DraftLine } from './draft';
import { countLines, diffLines, type LineCounts } from './line-diff';

const MOST_LINES = 10;
const LONGEST_LINE = 300;

/** A small change also has its `lines`, masked, each after a "+" or a "-". */
export function netChange(before: DraftLine[], after: DraftLine[]): LineCounts & { lines?: string[] } {
  const [from = [], to = []] = [before, after].map((draft) => draft.map(({ text }) => text));
  const counts = countLines(from.join('\n'), to.join('\n'));
  if (counts.added + counts.removed > MOST_LINES) return counts;
  const marked = (mark: string, draft: DraftLine[], start: number, end: number): string[] =>
    draft
      .slice(start, Math.min(end, draft.at(-1)?.text === '' ? draft.length - 1 : Infinity))
      .map(({ shown }) => mark + shown);
  const lines = diffLines(from, to).flatMap(({ oldStart, oldEnd, newStart, newEnd }) => [
    ...marked('-', before, oldStart, oldEnd),
    ...marked('+', after, newStart, newEnd),
  ]);
  return lines.every(({ length }) => length <= LONGEST_LINE) ? { ...counts, lines } : counts;
}
