/** Ranks the passages of several conversations against a query, and says which of them match well. */
import type { Quote } from '../../core/conversation/entries';
import type { NamedIndex } from '../index/indexes';
import { Scorer } from '../index/scoring';
import { PassageFlag, type Segment } from '../index/segment';
import { Voice } from '../items';
import { dateFactor, type Phrasing, readPhrasings } from './query';
import { weighTerms } from './terms';

/** More than one result can hold. */
const SHORTLIST = 80;
/** A passage with less than this share of the best score is not worth its bytes. */
const LEAST_SHARE = 0.1;
/** What counts for a passage besides its own terms: those next to it, in its part, its exchange and the exchanges around. */
const CONTEXT = { passage: 0.15, answer: 0.6, exchange: 0.8, neighbour: 0.6 };
/** What the user said settles a matter. What a tool printed ranks below all that was said. */
const VOICE_FACTORS: Record<Voice, number> = {
  [Voice.user]: 1,
  [Voice.reply]: 0.9,
  [Voice.attachment]: 0.6,
  [Voice.tool]: 0.4,
  [Voice.echo]: 0.4,
  [Voice.denial]: 0,
};
/** A long reply holds nearly every word somewhere, so its passages count for less, down to this share. */
const LONG_REPLY = { passages: 4, least: 0.6 };
/** A result has little room, so a longer passage must be somewhat better. */
const LONG_PASSAGE = { length: 120, effect: 0.15 };
/** A question names a matter, and a statement settles it. */
const FACTORS = { question: 0.9, code: 0.7, notTheBestOfItsPart: 0.55 };
const GOOD = { coverage: 0.65, evidence: 0.9 };

export interface RankedPassage extends Quote {
  /** The name of its conversation. */
  readonly conversation: string;
  /** Its place in that conversation's index. */
  readonly item: number;
  readonly voice: number;
  readonly turn: number;
  /** When its message was written. */
  readonly at: number;
  /** The same for passages that repeat each other. */
  readonly fingerprint: number;
  /** Orders the passages of one search, and means nothing beyond it. */
  readonly score: number;
  /** The share of the query's subject that is in or next to the passage, from 0 to 1. Rare words weigh more. */
  readonly coverage: number;
  /** The weight of those words, where 1 is the most that one would match by chance. */
  readonly evidence: number;
}

export interface SearchedIndex extends NamedIndex {
  isSearched: (item: number, voice: number) => boolean;
}

/** Whether the passage is worth offering, unasked, for the message that was the query. */
export function matchesWell({ coverage, evidence }: RankedPassage): boolean {
  return coverage >= GOOD.coverage && evidence >= GOOD.evidence;
}

/** The best passages, best first. Of equal ones the newer comes first, and of repeats only the best is given. */
export function rank(sources: readonly SearchedIndex[], phrasings: readonly string[]): RankedPassage[] {
  const scorer = new Scorer();
  // The newest go first, so that their older equals never reach the shortlist.
  const stretches = sources
    .toSorted((one, other) => other.index.outline.activeAt - one.index.outline.activeAt)
    .flatMap((source) => source.index.segments.toReversed().map((segment) => ({ source, segment })));
  const rankings = readPhrasings(phrasings).map((phrasing) => rankPhrasing(stretches, phrasing, scorer));
  return rankings.length === 1 ? rankings.flat() : fuse(rankings);
}

function rankPhrasing(
  stretches: { source: SearchedIndex; segment: Segment }[],
  phrasing: Phrasing,
  scorer: Scorer,
): RankedPassage[] {
  const { terms, byChance } = weighTerms(
    phrasing.terms,
    stretches.map(({ segment }) => segment),
    scorer,
  );
  const subjectIn = (mask: number): number =>
    terms.reduce(
      (sum, { weight, isTopical }, term) => sum + (isTopical && mask & (1 << term) ? weight : 0),
      0,
    );
  const subject = subjectIn(-1);
  let shortlist: RankedPassage[] = [];
  let least = Number.MIN_VALUE;
  for (const [place, { source, segment }] of stretches.entries()) {
    const found = terms.map(({ weight, words }) => ({ weight, words: words[place] ?? [] }));
    if (found.every(({ words }) => words.length === 0)) continue;
    scorer.score(segment, found);
    const { index, name } = source;
    scorer.dropParts(segment, source.isSearched);
    const contexts = contextsOf(segment, scorer);
    for (let part = contexts.length - 1; part >= 0; part--) {
      const [item, voice] = [segment.partItems[part] ?? 0, segment.partVoices[part] ?? 0];
      const context = contexts[part] ?? 0;
      const factor =
        voiceFactor(segment, part) * (phrasing.date ? dateFactor(index.dates[item] ?? 0, phrasing.date) : 1);
      const nearBest = Math.max(
        scorer.partBests[part - 1] ?? 0,
        scorer.partBests[part] ?? 0,
        scorer.partBests[part + 1] ?? 0,
      );
      if (((scorer.partBests[part] ?? 0) + CONTEXT.answer * nearBest + context) * factor < least) continue;
      if (!source.isSearched(item, voice)) continue;
      for (const { passage, weight } of passagesOf(segment, part, context, scorer)) {
        const score = weight * factor;
        if (score < least) continue;
        least = Math.max(least, LEAST_SHARE * score);
        const start = segment.starts[passage] ?? 0;
        const own = scorer.masks[passage] ?? 0;
        const near = (scorer.masks[passage - 1] ?? 0) | (scorer.masks[passage + 1] ?? 0);
        const covered = subjectIn(own) + subjectIn(near & ~own) / 2;
        shortlist.push({
          conversation: name,
          item,
          voice,
          message: index.ids[item] ?? '',
          turn: index.turns[item] ?? 0,
          at: index.times[item] ?? 0,
          part: segment.partNumbers[part] ?? 0,
          start,
          end: start + (segment.lengths[passage] ?? 0),
          fingerprint: segment.fingerprints[passage] ?? 0,
          score,
          coverage: subject && covered / subject,
          evidence: covered / byChance,
        });
      }
      if (shortlist.length < 4 * SHORTLIST) continue;
      shortlist = best(shortlist);
      least = Math.max(least, shortlist[SHORTLIST - 1]?.score ?? 0);
    }
  }
  return best(shortlist).filter(({ score }) => score >= least);
}

/** By part, what the terms around its passages add to each. */
function contextsOf({ partItems }: Segment, { partScores }: Scorer): Float32Array {
  const first = partItems[0] ?? 0;
  const itemBests = new Float32Array((partItems.at(-1) ?? 0) - first + 1);
  partItems.forEach(
    (item, part) => (itemBests[item - first] = Math.max(itemBests[item - first] ?? 0, partScores[part] ?? 0)),
  );
  const contexts = new Float32Array(partItems.length);
  partItems.forEach((item, part) => {
    const at = item - first;
    contexts[part] =
      (partScores[part] ?? 0) +
      CONTEXT.exchange * (itemBests[at] ?? 0) +
      CONTEXT.neighbour * Math.max(itemBests[at - 1] ?? 0, itemBests[at + 1] ?? 0);
  });
  return contexts;
}

function voiceFactor({ partVoices, partStarts }: Segment, part: number): number {
  const voice = partVoices[part] as Voice;
  if (voice === Voice.user) return VOICE_FACTORS[voice];
  const passages = (partStarts[part + 1] ?? 0) - (partStarts[part] ?? 0);
  return (
    VOICE_FACTORS[voice] * Math.max(LONG_REPLY.least, Math.min(1, Math.sqrt(LONG_REPLY.passages / passages)))
  );
}

/** Its best passage, and at a discount the others that hold a term or stand next to one. */
function passagesOf(
  segment: Segment,
  part: number,
  context: number,
  { weights }: Scorer,
): { passage: number; weight: number }[] {
  const { partStarts, flags, lengths } = segment;
  const weighed: ReturnType<typeof passagesOf> = [];
  for (let passage = partStarts[part] ?? 0; passage < (partStarts[part + 1] ?? 0); passage++) {
    const before =
      (weights[passage - 1] ?? 0) *
      (flags[passage - 1] === PassageFlag.question ? CONTEXT.answer : CONTEXT.passage);
    const own = (weights[passage] ?? 0) + Math.max(before, (weights[passage + 1] ?? 0) * CONTEXT.passage);
    if (!lengths[passage] || (own === 0 && passage !== partStarts[part])) continue;
    const factor =
      flags[passage] === PassageFlag.question ? FACTORS.question : flags[passage] ? FACTORS.code : 1;
    const brevity = Math.min(1, LONG_PASSAGE.length / (lengths[passage] ?? 1)) ** LONG_PASSAGE.effect;
    weighed.push({ passage, weight: (own + context) * factor * brevity });
  }
  weighed.sort((one, other) => other.weight - one.weight);
  for (const each of weighed.slice(1)) each.weight *= FACTORS.notTheBestOfItsPart;
  return weighed;
}

function best(passages: RankedPassage[]): RankedPassage[] {
  const distinct = new Map<number, RankedPassage>();
  for (const passage of passages.sort(betterFirst)) {
    if (!distinct.has(passage.fingerprint)) distinct.set(passage.fingerprint, passage);
    if (distinct.size === SHORTLIST) break;
  }
  return [...distinct.values()];
}

function betterFirst(a: RankedPassage, b: RankedPassage): number {
  return b.score - a.score || b.at - a.at || b.turn - a.turn || a.part - b.part || a.start - b.start;
}

/** Adds up reciprocal ranks, so that each phrasing's best passages come early however low their scores. */
function fuse(rankings: readonly RankedPassage[][]): RankedPassage[] {
  const fused = new Map<number, RankedPassage>();
  for (const ranking of rankings) {
    ranking.forEach((passage, place) => {
      const known = fused.get(passage.fingerprint);
      const closer = known && known.coverage >= passage.coverage ? known : passage;
      fused.set(passage.fingerprint, { ...closer, score: (known?.score ?? 0) + 1 / (place + 2) });
    });
  }
  return best([...fused.values()]);
}
