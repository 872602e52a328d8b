/** Looks a query's terms up in the segments, and weighs each by how rare it is in all of them. */
import { stem } from '../../core/words/terms';
import { MAX_TERMS, rarityOf, type Scorer, type WordShare } from '../index/scoring';
import { asStored, type Segment, wordAt, wordsBeginning } from '../index/segment';
import type { QueryTerm } from './query';

/** Words that share this many first letters are one family, as "datenbank" and "datenbanken". */
const FAMILY_LETTERS = 5;
/** What another word of the term's family counts for. */
const FAMILY_SHARE = 0.5;
/** In a short conversation no word would seem rare, so rarity is judged among at least this many passages. */
const LEAST_PASSAGES = 200;

/** In a short history one rare word is a match. A long one has every rare word somewhere. */
const CHANCE = { growth: 0.07, most: 1.4 };

export interface WeighedTerm {
  weight: number;
  isTopical: boolean;
  /** By segment. */
  words: WordShare[][];
}

/** The heaviest first. `byChance` is the most weight that some passage is likely to share with any query. */
export function weighTerms(
  terms: readonly QueryTerm[],
  segments: readonly Segment[],
  scorer: Scorer,
): { terms: WeighedTerm[]; byChance: number } {
  const passages = Math.max(
    LEAST_PASSAGES,
    segments.reduce((sum, { starts }) => sum + starts.length, 0),
  );
  const weighed = terms.map((term) => {
    const find = finderOf(term.stem);
    let holders = 0;
    const words = segments.map((segment) => {
      const found = find(segment);
      for (const { place, share } of found) if (share === 1) holders += scorer.count(segment, place);
      return found;
    });
    return {
      weight: term.weight * rarityOf(Math.max(1, holders), passages),
      isTopical: term.isTopical,
      words,
    };
  });
  return {
    terms: weighed.sort((one, other) => other.weight - one.weight).slice(0, MAX_TERMS),
    byChance: rarityOf(1, passages) * Math.min(CHANCE.most, (passages / LEAST_PASSAGES) ** CHANCE.growth),
  };
}

/** Every word that counts for the stem begins with this. */
export function prefixOf(wanted: string): string {
  // "retry" is the stem of "retries".
  return asStored(wanted.replace(/(?<=..)y$/, '').slice(0, familyOf(wanted)?.length));
}

function familyOf(wanted: string): string | undefined {
  return wanted.length < FAMILY_LETTERS || /\d/.test(wanted) ? undefined : wanted.slice(0, FAMILY_LETTERS);
}

function finderOf(wanted: string): (segment: Segment) => WordShare[] {
  const [family, prefix] = [familyOf(wanted), prefixOf(wanted)];
  const shares = new Map<string, number>();
  const shareOf = (word: string): number => {
    const own = stem(Buffer.from(word, 'latin1').toString());
    const share = own === wanted ? 1 : family && own.startsWith(family) ? FAMILY_SHARE : 0;
    shares.set(word, share);
    return share;
  };
  return (segment) => {
    const found: WordShare[] = [];
    for (const place of wordsBeginning(segment, prefix)) {
      const word = wordAt(segment, place);
      const share = shares.get(word) ?? shareOf(word);
      if (share === 1) found.unshift({ place, share });
      else if (share > 0) found.push({ place, share });
    }
    return found;
  };
}
