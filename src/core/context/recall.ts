/** The `recall` tool: the model searches everything before the cut, and gets the best passages verbatim. */
import type { Conversation } from '../conversation/conversation';
import type { Quote, ToolDefinition } from '../conversation/entries';
import { isInContext } from '../conversation/exchange';
import { cutToBytes, utf8Length } from '../text';
import { splitPassages } from './importance/passages';
import { labelOf, quotedParts, quotesByExchange } from './quoting';
import { rankPassages } from './ranking';

export const RECALL_TOOL: ToolDefinition = {
  name: 'recall',
  description: 'Search the turns that were left out of this conversation. Gives the best passages verbatim.',
  input_schema: {
    type: 'object',
    properties: { query: { type: 'string', description: 'Keywords' } },
    required: ['query'],
  },
};

const MAX_RESULTS = 5;
/** A result takes in the passages around it, up to this many characters. */
const RESULT_LENGTH = 480;
const SHORTEST_USEFUL_BYTES = 24;

/** The best passages, best first, whose `recallText` takes at most `maxBytes`. */
export function recall(conversation: Conversation, query: string, maxBytes: number): Quote[] {
  const trimmed = conversation.exchanges.slice(0, conversation.cutOf(conversation.trim)).filter(isInContext);
  const quotes: Quote[] = [];
  const fits = (quote: Quote): boolean =>
    utf8Length(recallText(conversation, [...quotes, quote])) <= maxBytes;
  for (const match of rankPassages(trimmed, query)) {
    const { exchange, part, text, span } = match;
    const bare = { message: exchange.id, part, start: span.start, end: span.end };
    const passage = text.slice(span.start, span.end);
    if (quotes.some((quote) => overlap(quote, bare))) continue;
    const quote = [widened(bare, text, quotes), bare].find(fits);
    if (quote) quotes.push(quote);
    else if (quotes.length === 0) return shortened(conversation, bare, passage, maxBytes);
    if (!quote || quotes.length === MAX_RESULTS) break;
  }
  return quotes;
}

/** The tool's result. It reads only the quoted exchanges, so later turns and trims leave it as it is. */
export function recallText(conversation: Conversation, quotes: Quote[]): string {
  const results = [...quotesByExchange(conversation, quotes)].flatMap(([exchange, group]) =>
    quotedParts(exchange, group).map(({ part, text }) => `Turn ${labelOf(exchange, part)}${text}`),
  );
  return results.join('\n\n') || 'Nothing found.';
}

function overlap(a: Quote, b: Quote): boolean {
  return a.message === b.message && a.part === b.part && a.start < b.end && b.start < a.end;
}

/** The quote with the passages around it, short of what is quoted already. */
function widened(quote: Quote, text: string, taken: readonly Quote[]): Quote {
  const spans = splitPassages(text);
  const index = spans.findIndex(({ start }) => start === quote.start);
  let wide = quote;
  for (const step of [1, -1, 2, -2, 3, 4, 5, 6]) {
    const span = spans[index + step];
    if (!span) continue;
    const wider = { ...wide, start: Math.min(wide.start, span.start), end: Math.max(wide.end, span.end) };
    if (wider.end - wider.start <= RESULT_LENGTH && !taken.some((each) => overlap(each, wider))) wide = wider;
  }
  return wide;
}

/** The start of the best passage, when even that is too long. */
function shortened(conversation: Conversation, quote: Quote, passage: string, maxBytes: number): Quote[] {
  const room = maxBytes - utf8Length(recallText(conversation, [quote])) + utf8Length(passage.toWellFormed());
  if (room < SHORTEST_USEFUL_BYTES) return [];
  return [{ ...quote, end: quote.start + cutToBytes(passage.toWellFormed(), room).length }];
}
