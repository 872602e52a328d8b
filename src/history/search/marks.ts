/** Shows where a text holds a query. */
import { characterBoundary } from '../../core/text';
import { foldText, type QueryPart } from './query';

/** Plain and marked text by turns, beginning with plain. */
export type Marked = string[];

interface Mark {
  start: number;
  end: number;
  part: QueryPart;
}

/** Little comes before the first mark, so that it shows in a narrow panel. */
const EXCERPT = { before: 30, length: 160 };
const SPANS_PER_PART = 50;
const MARKUP = /(`+)([^`\n]+)\1|(?<![\w*/])(\*{1,3})(?![\s./])([^*\n]+)(?<!\s)\3(?![\w*/])|^#{2,6} /gm;

/** Without the signs of emphasis, code and headings. Those of `**kwargs` or a glob have no partner, and stay. */
export function withoutMarkup(text: string): string {
  return text.replace(
    MARKUP,
    (_, _ticks, code?: string, _stars?: string, stressed?: string) =>
      code ?? stressed?.replaceAll('`', '') ?? '',
  );
}

export function marked(text: string, query: readonly QueryPart[]): Marked {
  return cut(text, spansIn(text, query), 0, text.length);
}

/** The stretch of the text that holds the most of the query, on one line. */
export function markedExcerpt(text: string, query: readonly QueryPart[]): Marked {
  const spans = spansIn(text, query);
  const partsNear = ({ start }: Mark): number => {
    const near = spans.filter(
      (each) => each.start >= start && each.end <= start + EXCERPT.length - EXCERPT.before,
    );
    return new Set(near.map(({ part }) => part)).size;
  };
  const counts = spans.map(partsNear);
  const first = spans[counts.indexOf(Math.max(...counts))]?.start ?? 0;
  const earliest = characterBoundary(text, Math.max(0, first - EXCERPT.before));
  const from = earliest > 0 ? earliest + text.slice(earliest, first).search(/\s/) + 1 : 0;
  const to = characterBoundary(text, Math.min(text.length, from + EXCERPT.length));
  const pieces = cut(text, spans, from, to).map((piece) => piece.replace(/\s+/g, ' '));
  if (from > 0) pieces[0] = `…${pieces[0]}`;
  if (to < text.length) pieces[pieces.length - 1] += '…';
  return pieces;
}

function spansIn(text: string, query: readonly QueryPart[]): Mark[] {
  /** From each offset of the folded text on, the text is this much further. */
  const shifts: { from: number; by: number }[] = [];
  const folded = foldText(text, (at, character, plain) => {
    if (character.length === plain.length) return;
    const by = (shifts.at(-1)?.by ?? 0) + character.length - plain.length;
    shifts.push({ from: at + character.length - by, by });
  });
  const inText = (offset: number): number =>
    offset + (shifts.findLast(({ from }) => from <= offset)?.by ?? 0);
  const spans: Mark[] = [];
  for (const part of query) {
    let count = 0;
    for (const { index, 0: match } of folded.matchAll(part.pattern)) {
      spans.push({ start: inText(index), end: inText(index + match.length), part });
      if (++count === SPANS_PER_PART) break;
    }
  }
  return spans.sort((a, b) => a.start - b.start);
}

function cut(text: string, spans: readonly Mark[], from: number, to: number): Marked {
  const pieces: Marked = [];
  let done = from;
  for (const span of spans) {
    const [start, end] = [Math.max(span.start, done), Math.min(span.end, to)];
    if (start >= end) continue;
    pieces.push(text.slice(done, start), text.slice(start, end));
    done = end;
  }
  return [...pieces, text.slice(done, to)];
}
