/** Whether a conversation holds a query, how well, and where. */
import { foldText, type QueryPart } from './query';
import { fitsOf, type Passage, type WordList } from './word-list';

export interface Match {
  score: number;
  /** The passage that holds the most of the query. Absent when only the title holds any. */
  passage?: Passage;
}

/** Holding one more part counts for more than a better fit of the others. */
const PART_SCORE = 10;
const TITLE_SCORE = 6;
/** For the words standing together as they were typed. */
const IN_ORDER_SCORE = 5;

/** Without a `list`, only the title is searched. */
export function matchOf(query: readonly QueryPart[], title: string, list?: WordList): Match | undefined {
  const passages = list?.passages ?? [];
  const found: Uint8Array[] = [];
  let score = 0;
  // Phrases come last, since only they need the text to be read.
  for (const part of query.toSorted((a, b) => Number(a.isPhrase) - Number(b.isPhrase))) {
    const fits = list && fitsOfPart(list, part, found);
    const isInTitle = holds(title, part);
    if (!fits && !isInTitle) return undefined;
    if (fits) found.push(fits);
    if (isInTitle) score += TITLE_SCORE + (fits ? 0 : PART_SCORE);
  }
  let [best, bestScore, equals] = [-1, 0, 0];
  for (let number = 0; number < passages.length; number++) {
    const own = scoreOf(found, number);
    if (own > bestScore) [best, bestScore, equals] = [number, own, 0];
    if (own === bestScore) equals++;
  }
  const passage = passages[best];
  if (!passage) return { score };
  const inOrder = query.length > 1 && holdsInOrder(passage.text, query) ? IN_ORDER_SCORE : 0;
  return { score: score + bestScore + inOrder + Math.min(2, Math.log10(equals)), passage };
}

function scoreOf(found: readonly Uint8Array[], passage: number): number {
  let score = 0;
  for (const fits of found) if (fits[passage]) score += PART_SCORE + (fits[passage] ?? 0);
  return score;
}

/** Of the passages that hold a phrase, only one is marked: the one that holds the most of what was `found` before. */
function fitsOfPart(list: WordList, part: QueryPart, found: Uint8Array[]): Uint8Array | undefined {
  if (!part.isPhrase) return fitsOf(list, part.words[0] ?? '');
  let candidates = [...list.passages.keys()];
  for (const word of new Set(part.words)) {
    const fits = fitsOf(list, word);
    candidates = candidates.filter((number) => fits?.[number]);
    if (candidates.length === 0) return undefined;
  }
  if (found.length > 0) candidates.sort((a, b) => scoreOf(found, b) - scoreOf(found, a));
  const holder = candidates.find((number) => holds(list.passages[number]?.text ?? '', part));
  return holder === undefined ? undefined : new Uint8Array(list.passages.length).fill(1, holder, holder + 1);
}

function holds(text: string, { pattern }: Pick<QueryPart, 'pattern'>): boolean {
  return foldText(text).search(pattern) >= 0;
}

function holdsInOrder(text: string, query: readonly QueryPart[]): boolean {
  return holds(text, { pattern: new RegExp(query.map(({ pattern }) => pattern.source).join('\\s*'), 'i') });
}
