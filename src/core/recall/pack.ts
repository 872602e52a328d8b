/** Chooses which of the ranked passages one result quotes. */
import type { Quote } from '../conversation/entries';
import { type Exchange, isInContext, partsOf } from '../conversation/exchange';
import { characterBoundary, utf8Length } from '../text';
import type { Match } from './rank';

export const RESULT_BYTES = 4000;
/** After this many passages that did not fit, the result counts as full. */
const MOST_MISFITS = 8;
/** Passages this close have only space, a list's mark or a fence between them, and are quoted as one. */
const JOINING_GAP = 20;
const SHORTEST_USEFUL_LENGTH = 12;

export interface SourcedQuote {
  /** As in `Match`. */
  readonly source: number;
  readonly quote: Quote;
}

export interface Packing {
  /** Undefined for a source that the caller has not loaded, or an exchange that is gone. */
  readonly exchangeOf: (match: Match) => Exchange | undefined;
  /** The whole result, as the model would get it. */
  readonly render: (quotes: readonly SourcedQuote[]) => string;
  readonly roomBytes: number;
}

/** The sources of the best matches, best first: those that are worth loading. */
export function bestSources(matches: readonly Match[], most: number): number[] {
  return [...new Set(matches.map(({ source }) => source))].slice(0, most);
}

/** The best passages, best first, that render within the room and within `RESULT_BYTES`. */
export function pack(matches: readonly Match[], { exchangeOf, render, roomBytes }: Packing): SourcedQuote[] {
  const fits = (quotes: SourcedQuote[]): boolean =>
    utf8Length(render(quotes)) <= Math.min(roomBytes, RESULT_BYTES);
  let chosen: SourcedQuote[] = [];
  let misfits = 0;
  for (const match of matches) {
    const exchange = exchangeOf(match);
    if (!exchange || !isInContext(exchange)) continue;
    const { source, message, part, start, end } = match;
    const next = { source, quote: { message, part, start, end } };
    const extended = withQuote(chosen, next);
    if (fits(extended)) chosen = extended;
    else if (chosen.length === 0) return shortened(next, partsOf(exchange)[part]?.text ?? '', fits);
    else if (++misfits === MOST_MISFITS) break;
  }
  return chosen;
}

/** Adds the quote, or joins it to those that it touches. */
function withQuote(chosen: readonly SourcedQuote[], { source, quote }: SourcedQuote): SourcedQuote[] {
  const touches = ({ source: otherSource, quote: other }: SourcedQuote): boolean =>
    otherSource === source &&
    other.message === quote.message &&
    other.part === quote.part &&
    other.start <= quote.end + JOINING_GAP &&
    quote.start <= other.end + JOINING_GAP;
  const touched = [quote, ...chosen.filter(touches).map((each) => each.quote)];
  const start = Math.min(...touched.map((each) => each.start));
  const end = Math.max(...touched.map((each) => each.end));
  const place = touched.length > 1 ? chosen.findIndex(touches) : chosen.length;
  return chosen
    .filter((each) => !touches(each))
    .toSpliced(place, 0, { source, quote: { ...quote, start, end } });
}

/** The start of the best passage, when even that is too long. */
function shortened(
  { source, quote }: SourcedQuote,
  text: string,
  fits: (quotes: SourcedQuote[]) => boolean,
): SourcedQuote[] {
  for (let end = quote.end - 1; end >= quote.start + SHORTEST_USEFUL_LENGTH; end--) {
    const quotes = [{ source, quote: { ...quote, end: characterBoundary(text, end) } }];
    if (fits(quotes)) return quotes;
  }
  return [];
}
