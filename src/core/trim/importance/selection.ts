/** The quotes chosen for a note so far, and the room that they leave. */
import type { Quote } from '../../conversation/entries';
import { utf8Length } from '../../text';
import { lineOverheadBytes } from '../../prompt/trim-note';
import { GAP } from '../../recall/quoting';
import { type PassageSource, textOf } from './reading';

export interface Range {
  readonly source: PassageSource;
  readonly start: number;
  readonly end: number;
}

const GAP_BYTES = utf8Length(GAP);
const PUNCTUATION = /^[\n -/:;`]*$/;

export class QuoteSelection {
  private readonly lines = new Map<string, { source: PassageSource; ranges: Set<Range> }>();

  constructor(
    private room: number,
    private readonly weigh: (text: string) => number,
  ) {}

  has(range: Range): boolean {
    return this.lines.get(lineKey(range.source))?.ranges.has(range) ?? false;
  }

  /** Characters never outnumber bytes, so most ranges that are too long need no weighing. */
  mayFit({ start, end }: Range): boolean {
    return end - start + GAP_BYTES <= this.room;
  }

  /** Takes the range if it fits, and says whether it is now among the quotes. */
  add(range: Range): boolean {
    if (this.has(range)) return true;
    if (!this.mayFit(range)) return false;
    this.force(range);
    if (this.room >= 0) return true;
    this.remove(range);
    return false;
  }

  /** Takes a new range, even if it does not fit. */
  force(range: Range): void {
    const { source } = range;
    const ranges = this.lines.get(lineKey(source))?.ranges ?? new Set();
    this.room -= this.cost(range, ranges);
    this.lines.set(lineKey(source), { source, ranges: ranges.add(range) });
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
    return overhead + this.weigh(textOf(range).toWellFormed());
  }
}

function lineKey({ exchange, index }: PassageSource): string {
  return `${exchange.turn} ${index}`;
}

function joined({ exchange, part, index }: PassageSource, line: ReadonlySet<Range>): Quote[] {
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
