/** The quotes chosen for a note so far, and the room that they leave. */
import type { Quote } from '../../conversation/entries';
import { utf8Length } from '../../text';
import { lineOverheadBytes } from '../note';
import { GAP } from '../quoting';
import { type Source, textOf } from './reading';

export interface Range {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

const GAP_BYTES = utf8Length(GAP);
const PUNCTUATION = /^[\n -/:;`]*$/;

export class Selection {
  private readonly lines = new Map<string, { source: Source; ranges: Set<Range> }>();

  constructor(private room: number) {}

  /** Takes the range, if it fits. */
  add(range: Range): boolean {
    // Characters never outnumber bytes, so most that are too long need no weighing.
    if (range.end - range.start + GAP_BYTES > this.room) return false;
    const { source } = range;
    const ranges = this.lines.get(lineKey(source))?.ranges ?? new Set();
    const bytes = this.cost(range, ranges);
    if (bytes > this.room) return false;
    this.room -= bytes;
    this.lines.set(lineKey(source), { source, ranges: ranges.add(range) });
    return true;
  }

  remove(range: Range): void {
    const ranges = this.lines.get(lineKey(range.source))?.ranges;
    if (ranges?.delete(range)) this.room += this.cost(range, ranges);
  }

  /** In the order in which they were written. Neighbours with only a little punctuation between them become one. */
  quotes(): Quote[] {
    return [...this.lines.values()]
      .sort(({ source: a }, { source: b }) => a.exchange.turn - b.exchange.turn || a.index - b.index)
      .flatMap(({ source, ranges }) => joined(source, ranges));
  }

  private cost(range: Range, others: ReadonlySet<Range>): number {
    const { exchange, part } = range.source;
    const overhead = others.size > 0 ? GAP_BYTES : lineOverheadBytes(exchange, part);
    return overhead + utf8Length(textOf(range).toWellFormed());
  }
}

function lineKey({ exchange, index }: Source): string {
  return `${exchange.turn} ${index}`;
}

function joined({ exchange, part, index }: Source, line: ReadonlySet<Range>): Quote[] {
  const quotes: Quote[] = [];
  for (const { start, end } of [...line].sort((a, b) => a.start - b.start)) {
    const last = quotes.at(-1);
    const touches =
      last && start - last.end <= GAP_BYTES && PUNCTUATION.test(part.text.slice(last.end, start));
    if (touches) last.end = Math.max(last.end, end);
    else quotes.push({ message: exchange.id, part: index, start, end });
  }
  return quotes;
}
