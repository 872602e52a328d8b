/** Chooses which of the ranked passages one result quotes. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Quote } from '../../core/conversation/entries';
import { isInContext, partsOf } from '../../core/conversation/exchange';
import type { QuotedSource } from '../../core/conversation/reach';
import { quotesText } from '../../core/recall/render';
import { quoteFrom } from '../../core/recall/sources';
import { characterBoundary, utf8Length } from '../../core/text';

export const RESULT_BYTES = 4000;
/** After this many passages that did not fit, the result counts as full. */
const MOST_MISFITS = 8;
/** Passages this close have only space, a list's mark or a fence between them, and are quoted as one. */
const JOINING_GAP = 20;
const SHORTEST_USEFUL_LENGTH = 12;

/**
 * The best passages, best first, that render within the room and within `RESULT_BYTES`. Each is of `conversation`,
 * or names one of the `sources`.
 */
export function pack(
  passages: readonly Quote[],
  conversation: Conversation,
  sources: ReadonlyMap<string, QuotedSource>,
  roomBytes: number,
): Quote[] {
  const fits = (quotes: Quote[]): boolean =>
    utf8Length(quotesText(conversation, quotes, sources)) <= Math.min(roomBytes, RESULT_BYTES);
  let chosen: Quote[] = [];
  let misfits = 0;
  for (const { conversation: id, message, part, start, end } of passages) {
    const source = id === undefined ? conversation : sources.get(id);
    const exchange = source?.exchange(message);
    if (!exchange || !isInContext(exchange)) continue;
    const own = { message, part, start, end };
    const next = id === undefined ? own : quoteFrom(id, source, own);
    const extended = withQuote(chosen, next);
    if (fits(extended)) chosen = extended;
    else if (chosen.length === 0) return shortened(next, partsOf(exchange)[part]?.text ?? '', fits);
    else if (++misfits === MOST_MISFITS) break;
  }
  return chosen;
}

/** Adds the quote, or joins it to those that it touches. */
function withQuote(chosen: readonly Quote[], quote: Quote): Quote[] {
  const touches = (other: Quote): boolean =>
    other.conversation === quote.conversation &&
    other.message === quote.message &&
    other.part === quote.part &&
    other.start <= quote.end + JOINING_GAP &&
    quote.start <= other.end + JOINING_GAP;
  const touched = [quote, ...chosen.filter(touches)];
  const start = Math.min(...touched.map((each) => each.start));
  const end = Math.max(...touched.map((each) => each.end));
  const place = touched.length > 1 ? chosen.findIndex(touches) : chosen.length;
  return chosen.filter((each) => !touches(each)).toSpliced(place, 0, { ...quote, start, end });
}

/** The start of the best passage, when even that is too long. */
function shortened(quote: Quote, text: string, fits: (quotes: Quote[]) => boolean): Quote[] {
  for (let end = quote.end - 1; end >= quote.start + SHORTEST_USEFUL_LENGTH; end--) {
    const quotes = [{ ...quote, end: characterBoundary(text, end) }];
    if (fits(quotes)) return quotes;
  }
  return [];
}
