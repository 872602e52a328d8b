/** The `recall` tool: a ranked scan (BM25) of everything before the cut. Nothing is indexed or stored. */
import type { Conversation } from '../conversation/conversation';
import type { Quote, ToolDefinition } from '../conversation/entries';
import { type Exchange, isInContext, partsOf } from '../conversation/exchange';
import { cutToBytes, utf8Length } from '../text';
import { type Span, splitPassages } from './importance/passages';
import { innerWords, isFunctionWord, plainForm, stem, wordsOf } from './importance/terms';
import { labelOf, quotedParts, quotesByExchange } from './quoting';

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
const MAX_QUERY_TERMS = 24;
const MAX_QUERY_LENGTH = 2000;
/** How many of the best passages are looked at, to find five that differ. */
const SHORTLIST = 200;
/** A result takes in the passages around it, up to this many characters. */
const RESULT_LENGTH = 480;
const SHORTEST_USEFUL_BYTES = 24;
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.4;
/** What a term counts for when it is only in the passage before, or in the question that was answered. */
const NEARBY_WEIGHT = 0.4;
/** A question names a matter, and a statement settles it. */
const QUESTION_WEIGHT = 0.8;

/** A passage that holds terms of the query. The sets of terms are bit masks. */
interface Match {
  readonly exchange: Exchange;
  readonly part: number;
  readonly text: string;
  readonly span: Span;
  readonly terms: number;
  readonly nearby: number;
  score: number;
}

/** The best passages, best first, whose `recallText` takes at most `maxBytes`. */
export function recall(conversation: Conversation, query: string, maxBytes: number): Quote[] {
  const trimmed = conversation.exchanges.slice(0, conversation.cutOf(conversation.trim)).filter(isInContext);
  const quotes: Quote[] = [];
  const seen = new Set<string>();
  const fits = (quote: Quote): boolean =>
    utf8Length(recallText(conversation, [...quotes, quote])) <= maxBytes;
  for (const match of rank(trimmed, queryTerms(query))) {
    const { exchange, part, text, span } = match;
    const bare = { message: exchange.id, part, start: span.start, end: span.end };
    const passage = text.slice(span.start, span.end);
    if (seen.has(passage) || quotes.some((quote) => overlap(quote, bare))) continue;
    seen.add(passage);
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

function queryTerms(query: string): string[] {
  const words = wordsOf(query.slice(0, MAX_QUERY_LENGTH)).flatMap((word) => [word, ...innerWords(word)]);
  const plain = words.map(plainForm);
  const telling = plain.filter((word) => !isFunctionWord(word));
  return [...new Set((telling.length > 0 ? telling : plain).map(stem))].slice(0, MAX_QUERY_TERMS);
}

/** Gives the mask of the terms that a text holds. Each distinct word is stemmed once. */
function termFinder(terms: readonly string[]): (text: string) => number {
  const bits = new Map(terms.map((term, index) => [term, 1 << index]));
  const known = new Map<string, number>();
  // A stem may end in a letter that its word lacks, as "retry" and "retries".
  const starts = terms.map((term) => term.replace(/(?<=..)y$/, '').replace(/\W.*/s, '') || term.charAt(0));
  const hint = new RegExp(starts.join('|'), 'i');
  const maskOf = (word: string): number =>
    hint.test(word)
      ? [word, ...innerWords(word)].reduce((mask, each) => mask | (bits.get(stem(plainForm(each))) ?? 0), 0)
      : 0;
  return (text) => {
    if (!hint.test(text)) return 0;
    let found = 0;
    for (const word of wordsOf(text)) {
      let mask = known.get(word);
      if (mask === undefined) known.set(word, (mask = maskOf(word)));
      found |= mask;
    }
    return found;
  };
}

function rank(exchanges: readonly Exchange[], terms: readonly string[]): Match[] {
  if (terms.length === 0) return [];
  const findTerms = termFinder(terms);
  const matches: Match[] = [];
  let passages = 0;
  let characters = 0;
  for (const exchange of exchanges) {
    let asked = 0;
    partsOf(exchange).forEach(({ source, name = '', text }, part) => {
      const named = source === 'attachment' ? findTerms(name) : 0;
      let before = source === 'assistant' ? asked : 0;
      for (const span of splitPassages(text)) {
        const found = findTerms(text.slice(span.start, span.end));
        const nearby = before | named;
        if (found | nearby) matches.push({ exchange, part, text, span, terms: found, nearby, score: 0 });
        if (source === 'user') asked |= found;
        before = found;
        passages++;
        characters += span.end - span.start;
      }
    });
  }
  const rarities = terms.map((_, index) => {
    const holders = matches.reduce((count, match) => count + ((match.terms >> index) & 1), 0);
    return Math.log(1 + (passages - holders + 0.5) / (holders + 0.5));
  });
  for (const match of matches) match.score = scoreOf(match, rarities, characters / passages);
  // Of equal passages the newest comes first, as it may correct the others.
  return matches.sort((a, b) => b.score - a.score || b.exchange.turn - a.exchange.turn).slice(0, SHORTLIST);
}

function scoreOf(
  { terms, nearby, span, text }: Match,
  rarities: readonly number[],
  meanLength: number,
): number {
  const weight = rarities.reduce((sum, rarity, index) => {
    return sum + rarity * ((terms >> index) & 1 || ((nearby >> index) & 1) * NEARBY_WEIGHT);
  }, 0);
  const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * (span.end - span.start)) / meanLength;
  return (weight / (1 + SATURATION * length)) * (text[span.end - 1] === '?' ? QUESTION_WEIGHT : 1);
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
