/** Ranks the passages of several indexes against a query, and says which of them match well. */
import type { Quote } from '../conversation/entries';
import type { ConversationIndex } from './indexing';
import { type Phrasing, readPhrasings } from './query';
import { dateFactor, DAY_FACTOR, QUESTION_FACTOR, rarityOf, Scorer, type WeightedTerm } from './scoring';
import { countBelow, type Segment } from './segment';
import type { Steps } from './steps';

/** More than one result can hold. */
const SHORTLIST = 80;
/** A passage with less than this share of the best score is not worth its bytes. */
const LEAST_SHARE = 0.2;
/** How many passages one step takes through one term. */
const STEP_WORK = 100_000;
/** In a short conversation no word would seem rare, so rarity is judged among at least this many passages. */
const LEAST_PASSAGES = 200;
const GOOD_COVERAGE = 0.6;
const GOOD_EVIDENCE = 0.9;

export interface Source {
  readonly index: ConversationIndex;
  /** Later turns are not searched, and do not count in the statistics. */
  readonly lastTurn?: number;
}

export interface Match extends Quote {
  /** The source's place in the list that was searched. */
  readonly source: number;
  readonly turn: number;
  /** When its message was written. */
  readonly at: number;
  /** The same for passages that repeat each other. */
  readonly fingerprint: number;
  /** Orders the matches of one search, and means nothing beyond it. */
  readonly score: number;
  /** The share of the query's subject that is in or near the passage, from 0 to 1. Rare words weigh more. */
  readonly coverage: number;
  /** The weight of those words, where 1 is a word that only one passage holds. */
  readonly evidence: number;
}

/** A segment, and how many of its passages are searched. */
interface Stretch {
  readonly source: number;
  readonly index: ConversationIndex;
  readonly segment: Segment;
  readonly end: number;
}

/** Whether the passage is worth adding, unasked, to the message that was the query. */
export function matchesWell({ coverage, evidence }: Match): boolean {
  return coverage >= GOOD_COVERAGE && evidence >= GOOD_EVIDENCE;
}

/** The best passages, best first. Of equal ones the newer comes first, and of repeats only the best is given. */
export function* rank(sources: readonly Source[], phrasings: readonly string[]): Steps<Match[]> {
  const stretches = sources.flatMap(({ index, lastTurn = Infinity }, source) => {
    const exchanges = countBelow(index.turns, lastTurn + 1);
    return index.segments.map((segment) => ({
      source,
      index,
      segment,
      end: countBelow(segment.exchanges, exchanges),
    }));
  });
  // The newest go first, so that their older equals never reach the shortlist.
  stretches.reverse();
  const rankings: Match[][] = [];
  for (const phrasing of readPhrasings(phrasings)) rankings.push(yield* rankPhrasing(stretches, phrasing));
  return rankings.length === 1 ? rankings.flat() : fuse(rankings);
}

function* rankPhrasing(stretches: readonly Stretch[], { terms, date }: Phrasing): Steps<Match[]> {
  const scorer = new Scorer();
  const searched = stretches.reduce((sum, { end }) => sum + end, 0);
  const passages = Math.max(LEAST_PASSAGES, searched);
  const weighted: WeightedTerm[] = [];
  for (const term of terms) {
    let holders = 0;
    for (const { segment, end } of stretches) holders += scorer.count(segment, end, term.key);
    weighted.push({ ...term, rarity: rarityOf(Math.max(1, holders), passages) });
    yield;
  }
  weighted.sort((one, other) => other.weight * other.rarity - one.weight * one.rarity);
  const subject = weighted.reduce((sum, term) => sum + (term.isTopical ? term.weight * term.rarity : 0), 0);

  let shortlist: Match[] = [];
  let lowest: Match | undefined;
  let highest = 0;
  let work = 0;
  for (const { source, index, segment, end } of stretches) {
    work += end * terms.length;
    if (work > STEP_WORK) {
      work = 0;
      yield;
    }
    // Only a date can lift a score above its weight.
    const leastScore = Math.max(lowest?.score ?? 0, LEAST_SHARE * highest);
    const leastWeight = leastScore / (date ? DAY_FACTOR : 1) || Number.MIN_VALUE;
    for (let left = scorer.score(segment, end, weighted, leastWeight); left > 0; left--) {
      const place = scorer.places[left - 1] ?? 0;
      const weight = scorer.scores[place] ?? 0;
      if (weight < leastWeight) continue;
      const exchange = segment.exchanges[place] ?? 0;
      let score = segment.questions[place] ? weight * QUESTION_FACTOR : weight;
      if (date) score *= dateFactor(index.dates[exchange] ?? 0, date);
      if (lowest && score < lowest.score) continue;
      highest = Math.max(highest, score);
      const at = index.times[exchange] ?? 0;
      if (score === lowest?.score && at <= lowest.at) continue;
      const start = segment.starts[place] ?? 0;
      const found = weight - (scorer.incidental[place] ?? 0);
      shortlist.push({
        source,
        message: index.messages[exchange] ?? '',
        turn: index.turns[exchange] ?? 0,
        at,
        part: segment.parts[place] ?? 0,
        start,
        end: start + (segment.lengths[place] ?? 0),
        fingerprint: segment.fingerprints[place] ?? 0,
        score,
        coverage: subject && found / subject,
        evidence: found / rarityOf(1, passages),
      });
      if (shortlist.length < 4 * SHORTLIST) continue;
      shortlist = best(shortlist);
      lowest = shortlist[SHORTLIST - 1];
    }
  }
  return best(shortlist).filter(({ score }) => score >= LEAST_SHARE * highest);
}

function best(matches: Match[]): Match[] {
  const distinct = new Map<number, Match>();
  for (const match of matches.sort(betterFirst)) {
    if (!distinct.has(match.fingerprint)) distinct.set(match.fingerprint, match);
    if (distinct.size === SHORTLIST) break;
  }
  return [...distinct.values()];
}

function betterFirst(a: Match, b: Match): number {
  return (
    b.score - a.score ||
    b.at - a.at ||
    b.source - a.source ||
    b.turn - a.turn ||
    a.part - b.part ||
    a.start - b.start
  );
}

/** Adds up reciprocal ranks, so that each phrasing's best passages come early however low their scores. */
function fuse(rankings: readonly Match[][]): Match[] {
  const fused = new Map<number, Match>();
  for (const ranking of rankings) {
    ranking.forEach((match, place) => {
      const known = fused.get(match.fingerprint);
      const closer = known && known.coverage >= match.coverage ? known : match;
      fused.set(match.fingerprint, { ...closer, score: (known?.score ?? 0) + 1 / (place + 2) });
    });
  }
  return best([...fused.values()]);
}
