/** Ranks passages against a query in one scan, by BM25 with each term counted once. Nothing is indexed. */
import { type Exchange, partsOf } from '../conversation/exchange';
import { type Span, splitPassages } from './importance/passages';
import { innerWords, isFunctionWord, plainForm, stem } from './importance/terms';
import { Vocabulary, wordsOf } from './importance/words';

const MAX_QUERY_TERMS = 24;
const MAX_QUERY_LENGTH = 2000;
/** How many of the best passages are looked at, to find five that do not overlap. */
const SHORTLIST = 50;
const USUAL_LENGTH = 80;
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.4;
/** What a term counts for when it is only in the passage before, or in the question that was answered. */
const NEARBY_WEIGHT = 0.4;
/** A question names a matter, and a statement settles it. */
const QUESTION_WEIGHT = 0.8;

export interface Match {
  readonly exchange: Exchange;
  readonly part: number;
  readonly text: string;
  readonly span: Span;
  readonly score: number;
}

/** The passages that hold the same terms of the query, and have the same nearby. Both are bit masks. */
interface Group {
  readonly found: number;
  readonly nearby: number;
  size: number;
  matches: Match[];
  /** A passage that scores less cannot reach the shortlist. */
  lowest: number;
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
  // The hint spares most text the reading of its words. A stem may end in a letter that its word lacks, as "retry" and "retries".
  const starts = terms.map((term) => term.replace(/(?<=..)y$/, '').replace(/\W.*/s, '') || term.charAt(0));
  const hint = new RegExp(starts.join('|'), 'i');
  const maskOf = (word: string): number =>
    hint.test(word)
      ? [word, ...innerWords(word)].reduce((mask, each) => mask | (bits.get(stem(plainForm(each))) ?? 0), 0)
      : 0;
  const vocabulary = new Vocabulary(maskOf);
  return (text) => (hint.test(text) ? vocabulary.read(text).reduce((found, mask) => found | mask, 0) : 0);
}

/** The best passages for the query, best first. */
export function rankPassages(exchanges: readonly Exchange[], query: string): Match[] {
  const terms = queryTerms(query);
  if (terms.length === 0) return [];
  const findTerms = termFinder(terms);
  const groups = new Map<number, Group>();
  let passages = 0;
  for (const exchange of exchanges) {
    let asked = 0;
    partsOf(exchange).forEach(({ source, name = '', text }, part) => {
      const named = source === 'attachment' ? findTerms(name) : 0;
      let before = source === 'assistant' ? asked : 0;
      for (const span of splitPassages(text)) {
        const found = findTerms(text.slice(span.start, span.end));
        const nearby = (before | named) & ~found;
        if (found | nearby)
          collect(groups, found, nearby, { exchange, part, text, span, score: formOf(text, span) });
        if (source === 'user') asked |= found;
        before = found;
        passages++;
      }
    });
  }
  const rarities = terms.map((_, index) => {
    const holders = [...groups.values()].reduce(
      (sum, { found, size }) => sum + ((found >> index) & 1) * size,
      0,
    );
    return Math.log(1 + (passages - holders + 0.5) / (holders + 0.5));
  });
  return best(
    [...groups.values()].flatMap(({ found, nearby, matches }) => {
      const weight = rarities.reduce((sum, rarity, index) => {
        return sum + rarity * (((found >> index) & 1) + ((nearby >> index) & 1) * NEARBY_WEIGHT);
      }, 0);
      return matches.map((match) => ({ ...match, score: match.score * weight }));
    }),
  );
}

/** Within a group the order does not depend on the terms' rarity, so only its best need be kept. */
function collect(groups: Map<number, Group>, found: number, nearby: number, match: Match): void {
  const key = nearby * 2 ** MAX_QUERY_TERMS + found;
  const group = groups.get(key) ?? { found, nearby, size: 0, matches: [], lowest: 0 };
  groups.set(key, group);
  group.size++;
  if (match.score < group.lowest || group.matches.push(match) < 2 * SHORTLIST) return;
  group.matches = best(group.matches);
  group.lowest = group.matches[SHORTLIST - 1]?.score ?? 0;
}

/** Of equal passages the newest comes first, as it may correct the others. Repeats are dropped. */
function best(matches: Match[]): Match[] {
  const distinct = new Map<string, Match>();
  for (const match of matches.sort((a, b) => b.score - a.score || b.exchange.turn - a.exchange.turn)) {
    const passage = match.text.slice(match.span.start, match.span.end);
    if (!distinct.has(passage)) distinct.set(passage, match);
    if (distinct.size === SHORTLIST) break;
  }
  return [...distinct.values()];
}

/** What a passage's length and form make of its terms' weight. */
function formOf(text: string, { start, end }: Span): number {
  const length = 1 - LENGTH_PENALTY + (LENGTH_PENALTY * (end - start)) / USUAL_LENGTH;
  return (text[end - 1] === '?' ? QUESTION_WEIGHT : 1) / (1 + SATURATION * length);
}
