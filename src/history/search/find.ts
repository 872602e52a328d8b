/** The user's search: the conversations that hold every word of a query, best first, and where. */
import { entryIdOf } from '../../core/recall/opening';
import type { NamedIndex } from '../index/indexes';
import { type FoundTerm, MAX_TERMS, Scorer } from '../index/scoring';
import { asStored, type Segment, wordsBeginning, wordsHolding } from '../index/segment';
import { type HistoryItem, Voice } from '../items';
import { type Marked, markedExcerpt, withoutMarkup } from './marks';
import { foldText, matchesInside, type QueryPart, readQuery } from './query';

/** Holding one more word counts for more than a better fit of the others. */
const WORD_SCORE = 10;
const TITLE_SCORE = 6;
/** For the words standing together as they were typed. */
const IN_ORDER_SCORE = 5;
const SHARES = { whole: 1, start: 0.3, inside: 0.1 };

/** Where a hit is. `text` is its first match, as it is written there. */
export interface HitPlace {
  item: string;
  text: string;
}

export interface Hit {
  /** The name of the conversation. */
  name: string;
  /** Absent when only the title matches, or the hit is not among those that are shown. */
  excerpt?: Marked;
  place?: HitPlace;
}

/** A part that holds some of the query's words. */
interface Holder {
  item: number;
  part: number;
  mask: number;
  score: number;
}

interface Candidate extends NamedIndex {
  score: number;
  holder?: Holder;
}

/** Gives nothing if the item's lines lack `signs`. */
export type ReadItem = (source: NamedIndex, item: number, signs?: string) => Promise<HistoryItem | undefined>;

/** Only the first `shown` are read for an excerpt. */
export async function find(
  sources: readonly NamedIndex[],
  text: string,
  shown: number,
  read: ReadItem,
): Promise<Hit[]> {
  const query = readQuery(text);
  const words = [...new Set(query.flatMap((part) => part.words))].slice(0, MAX_TERMS);
  const scorer = new Scorer();
  const candidates: Candidate[] = [];
  for (const source of sources) {
    // Several times faster than flatMap.
    const holders = ([] as Holder[]).concat(
      ...source.index.segments.map((segment) => holdersIn(segment, words, scorer)),
    );
    const candidate = await judge(source, query, words, holders, read);
    if (candidate) candidates.push(candidate);
  }
  const betterFirst = (one: Candidate, other: Candidate): number =>
    other.score - one.score || other.index.outline.activeAt - one.index.outline.activeAt;
  const excerpts = new Map<Candidate, Omit<Hit, 'name'>>();
  for (const candidate of candidates.sort(betterFirst).slice(0, shown)) {
    const found = candidate.holder && (await textOf(candidate, candidate.holder, read));
    if (!found) continue;
    if (query.length > 1 && holdsInOrder(found.text, query)) candidate.score += IN_ORDER_SCORE;
    const written = markedExcerpt(found.text, query);
    const place = { item: entryIdOf(found.id), text: written[1] ?? '' };
    // An attached file is not Markdown, and a search may be for the signs themselves.
    const plain = found.name || /[*`#]/.test(text) ? found.text : withoutMarkup(found.text);
    const excerpt = plain === found.text ? written : markedExcerpt(plain, query);
    if (found.name && excerpt[0]?.startsWith('…')) excerpt[0] = `${found.name}: ${excerpt[0]}`;
    excerpts.set(candidate, { excerpt, place });
  }
  return candidates
    .sort(betterFirst)
    .map((candidate) => ({ name: candidate.name, ...excerpts.get(candidate) }));
}

/** Tool output is left out: nobody said it, and it would match everything. Without words, every part may hold the query. */
function holdersIn(segment: Segment, words: string[], scorer: Scorer): Holder[] {
  const terms = words.map((word) => termFor(segment, word, asStored(word)));
  if (words.length > 0 && terms.every((term) => term.words.length === 0)) return [];
  scorer.score(segment, terms);
  const holders: Holder[] = [];
  for (let at = 0; at < segment.partItems.length; at++) {
    const mask = scorer.partMasks[at] ?? 0;
    if (segment.partVoices[at] === Voice.tool || (mask === 0 && words.length > 0)) continue;
    let score = scorer.partScores[at] ?? 0;
    for (let rest = mask; rest > 0; rest &= rest - 1) score += WORD_SCORE;
    holders.push({ item: segment.partItems[at] ?? 0, part: segment.partNumbers[at] ?? 0, mask, score });
  }
  return holders;
}

function termFor(segment: Segment, typed: string, stored: string): FoundTerm {
  const { wordStarts } = segment;
  const beginning = wordsBeginning(segment, stored);
  const isWhole = (place: number): boolean =>
    (wordStarts[place + 1] ?? 0) - (wordStarts[place] ?? 0) === stored.length + 1;
  const [first = 0, last = -1] = [beginning[0], beginning.at(-1)];
  const inside = matchesInside(typed)
    ? wordsHolding(segment, stored).filter((place) => place < first || place > last)
    : [];
  // The whole word comes first of those that begin with it.
  const words = [
    ...beginning.map((place) => ({ place, share: isWhole(place) ? SHARES.whole : SHARES.start })),
    ...inside.map((place) => ({ place, share: SHARES.inside })),
  ];
  return { weight: 1, words };
}

async function judge(
  source: NamedIndex,
  query: QueryPart[],
  words: string[],
  holders: Holder[],
  read: ReadItem,
): Promise<Candidate | undefined> {
  let titleScore = 0;
  let holder = holders.reduce<Holder | undefined>(
    (best, each) => (each.score > (best?.score ?? -1) ? each : best),
    undefined,
  );
  // Phrases come last, since only they need the text to be read.
  for (const part of query.toSorted((one, other) => Number(one.isPhrase) - Number(other.isPhrase))) {
    const wanted = words.reduce((mask, word, at) => (part.words.includes(word) ? mask | (1 << at) : mask), 0);
    const holdsWords = ({ mask }: Holder): boolean => (mask & wanted) === wanted;
    const found = part.isPhrase
      ? await firstHolding(source, part, holders.filter(holdsWords), read)
      : holders.find(holdsWords);
    const isInTitle = holds(source.index.outline.title, part);
    if (!found && !isInTitle) return undefined;
    if (part.isPhrase && (found || query.length === 1)) holder = found;
    if (isInTitle) titleScore += TITLE_SCORE + (found ? 0 : WORD_SCORE);
  }
  return {
    ...source,
    holder,
    score: titleScore + (holder?.score ?? 0) + Math.min(1, Math.log10(1 + holders.length) / 2),
  };
}

async function firstHolding(
  source: NamedIndex,
  phrase: QueryPart,
  holders: Holder[],
  read: ReadItem,
): Promise<Holder | undefined> {
  for (const holder of holders.sort((one, other) => other.score - one.score))
    if (holds((await textOf(source, holder, read, phrase.signs))?.text ?? '', phrase)) return holder;
  return undefined;
}

async function textOf(
  source: NamedIndex,
  { item, part }: Holder,
  read: ReadItem,
  signs?: string,
): Promise<{ id: string; text: string; name?: string } | undefined> {
  const { id, parts = [] } = (await read(source, item, signs)) ?? {};
  const { name, text } = parts[part] ?? {};
  return id === undefined || text === undefined
    ? undefined
    : { id, name, text: name ? `${name}\n${text}` : text };
}

function holds(text: string, { pattern }: Pick<QueryPart, 'pattern'>): boolean {
  return foldText(text).search(pattern) >= 0;
}

function holdsInOrder(text: string, query: readonly QueryPart[]): boolean {
  return holds(text, { pattern: new RegExp(query.map(({ pattern }) => pattern.source).join('\\s*'), 'i') });
}
