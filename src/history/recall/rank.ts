/** Ranks the passages of several conversations against a query, and says which of them match well. */
import type { Quote } from '../../core/conversation/entries';
import type { NamedIndex } from '../index/indexes';
import { Scorer } from '../index/scoring';
import { MAX_PASSAGES, PassageFlag, type Segment } from '../index/segment';
import { Voice } from '../items';
import { dateFactor, type Phrasing, readPhrasings } from './query';
import { prefixOf, type WeighedTerm, weighTerms } from './terms';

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

/** `rank` asks the indexes only for words that begin with one of these. */
export function prefixesOf(phrasings: readonly string[]): string[] {
  return readPhrasings(phrasings).flatMap(({ terms }) => terms.map(({ stem }) => prefixOf(stem)));
}

/** The best passages, best first. Of equal ones the newer comes first, and of repeats only the best is given. */
export function rank(sources: readonly SearchedIndex[], phrasings: readonly string[]): RankedPassage[] {
  const scorer = new Scorer();
  // The newest go first, so that their older equals never reach the shortlist.
  const stretches = sources
    .toSorted((one, other) => other.index.outline.activeAt - one.index.outline.activeAt)
    .flatMap((source) => source.index.segments.toReversed().map((segment) => ({ source, segment })));
  const segments = stretches.map(({ segment }) => segment);
  const shortlists = readPhrasings(phrasings).map((phrasing) => new Shortlist(phrasing, segments, scorer));
  for (const [place, { source, segment }] of stretches.entries())
    for (const shortlist of shortlists) shortlist.search(source, segment, place);
  const rankings = shortlists.map((shortlist) => shortlist.ranking());
  return rankings.length === 1 ? rankings.flat() : fuse(rankings);
}

/** The best passages so far for one phrasing. */
class Shortlist {
  private readonly terms: WeighedTerm[];
  private readonly byChance: number;
  private readonly contexts = new Float32Array(MAX_PASSAGES);
  private passages: RankedPassage[] = [];
  /** The score that a passage needs to get on it. */
  private least = Number.MIN_VALUE;

  constructor(
    private readonly phrasing: Phrasing,
    segments: readonly Segment[],
    private readonly scorer: Scorer,
  ) {
    ({ terms: this.terms, byChance: this.byChance } = weighTerms(phrasing.terms, segments, scorer));
  }

  /** `place` is the segment's among those that the constructor got. */
  search(source: SearchedIndex, segment: Segment, place: number): void {
    const { scorer, contexts } = this;
    const { partBests } = scorer;
    const { date } = this.phrasing;
    const found = this.terms.map(({ weight, words }) => ({ weight, words: words[place] ?? [] }));
    if (found.every(({ words }) => words.length === 0)) return;
    scorer.score(segment, found);
    scorer.dropParts(segment, source.isSearched);
    writeContexts(segment, scorer, contexts);
    for (let part = segment.partItems.length - 1; part >= 0; part--) {
      const own = partBests[part] ?? 0;
      const nearBest = Math.max(part > 0 ? (partBests[part - 1] ?? 0) : 0, own, partBests[part + 1] ?? 0);
      const item = segment.partItems[part] ?? 0;
      const byDate = date ? dateFactor(source.index.dates[item] ?? 0, date) : 1;
      const most = own + CONTEXT.answer * nearBest + (contexts[part] ?? 0);
      if (most * byDate < this.least) continue;
      const factor = voiceFactor(segment, part) * byDate;
      if (most * factor >= this.least && source.isSearched(item, segment.partVoices[part] ?? 0))
        this.addPart(source, segment, part, factor);
    }
  }

  ranking(): RankedPassage[] {
    return best(this.passages).filter(({ score }) => score >= this.least);
  }

  private addPart({ name, index }: SearchedIndex, segment: Segment, part: number, factor: number): void {
    const { masks } = this.scorer;
    const item = segment.partItems[part] ?? 0;
    for (const { passage, weight } of passagesOf(segment, part, this.contexts[part] ?? 0, this.scorer)) {
      const score = weight * factor;
      if (score < this.least) continue;
      this.least = Math.max(this.least, LEAST_SHARE * score);
      const start = segment.starts[passage] ?? 0;
      const own = masks[passage] ?? 0;
      const near = (masks[passage - 1] ?? 0) | (masks[passage + 1] ?? 0);
      const covered = this.subjectIn(own) + this.subjectIn(near & ~own) / 2;
      this.passages.push({
        conversation: name,
        item,
        voice: segment.partVoices[part] ?? 0,
        message: index.ids[item] ?? '',
        turn: index.turns[item] ?? 0,
        at: index.times[item] ?? 0,
        part: segment.partNumbers[part] ?? 0,
        start,
        end: start + (segment.lengths[passage] ?? 0),
        fingerprint: segment.fingerprints[passage] ?? 0,
        score,
        coverage: covered && covered / this.subjectIn(-1),
        evidence: covered / this.byChance,
      });
    }
    if (this.passages.length < 4 * SHORTLIST) return;
    this.passages = best(this.passages);
    this.least = Math.max(this.least, this.passages[SHORTLIST - 1]?.score ?? 0);
  }

  private subjectIn(mask: number): number {
    return this.terms.reduce(
      (sum, { weight, isTopical }, term) => sum + (isTopical && mask & (1 << term) ? weight : 0),
      0,
    );
  }
}

/** By part, what the terms around its passages add to each. */
function writeContexts({ partItems }: Segment, { partScores }: Scorer, contexts: Float32Array): void {
  const before = (partItems[0] ?? 0) - 1;
  // By item, with a 0 at each end: a read past the end of an array is slow.
  const bests = new Float32Array((partItems.at(-1) ?? 0) - before + 2);
  for (let part = 0; part < partItems.length; part++) {
    const at = (partItems[part] ?? 0) - before;
    bests[at] = Math.max(bests[at] ?? 0, partScores[part] ?? 0);
  }
  for (let part = 0; part < partItems.length; part++) {
    const at = (partItems[part] ?? 0) - before;
    contexts[part] =
      (partScores[part] ?? 0) +
      CONTEXT.exchange * (bests[at] ?? 0) +
      CONTEXT.neighbour * Math.max(bests[at - 1] ?? 0, bests[at + 1] ?? 0);
  }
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
