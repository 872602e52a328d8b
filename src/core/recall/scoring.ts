/** Scores the passages of one segment: each term's rarity, in full where it stands and in part nearby. */
import type { NamedDate, Term } from './query';
import { countBelow, MAX_PASSAGES, readHolders, type Segment } from './segment';
import { FAMILY_SIZE } from './tokens';

/** What a term counts for in the passages before and after one that holds it, nearest first. */
const BEFORE = [0.45, 0.4, 0.25, 0.25, 0.15, 0.15, 0.15, 0.15];
const AFTER = [0.5, 0.5, 0.3, 0.3, 0.15, 0.15, 0.15, 0.15];
/** What the terms of a question count for in the passage that answers it. */
const ANSWER_SHARE = 0.8;
/** What another word of the term's family counts for. */
const FAMILY_SHARE = 0.5;
/** A question names a matter, and a statement settles it. */
export const QUESTION_FACTOR = 0.85;
const MONTH_FACTOR = 2;
export const DAY_FACTOR = 3.5;
/** A thing is often told a few days after it happened. */
const DAYS_LATER = 3;

/** No term counts farther from its passage than this. */
const REACH = Math.max(BEFORE.length, AFTER.length);
/** So that rounding never drops a passage that ties. */
const MARGIN = 1 + 1e-9;
const EVERY_PLACE = Uint16Array.from({ length: MAX_PASSAGES }, (_, place) => place);

export interface WeightedTerm extends Term {
  readonly rarity: number;
}

/** Owns the working arrays, which one search uses again for each segment. */
export class Scorer {
  /** By passage of the segment that was scored last: the weight of all terms, and of those that are not topical. */
  readonly scores = new Float64Array(MAX_PASSAGES);
  readonly incidental = new Float64Array(MAX_PASSAGES);
  /** It begins with the passages that are still in the running, ascending. Only their weights are whole. */
  readonly places = new Uint16Array(MAX_PASSAGES);
  private readonly shares = new Float64Array(MAX_PASSAGES);
  private readonly holders = new Uint16Array(MAX_PASSAGES);

  /** How many passages before `end` hold the term. */
  count(segment: Segment, end: number, key: number): number {
    const term = countBelow(segment.keys, key);
    return segment.keys[term] === key ? readHolders(segment, term, end, this.holders) : 0;
  }

  /**
   * Scores the passages before `end`, and gives how many weigh `least` or more. A passage drops out as soon as the
   * remaining terms cannot lift it so far, so it is quickest with the heaviest terms first.
   */
  score(segment: Segment, end: number, terms: readonly WeightedTerm[], least: number): number {
    const present = [];
    let remaining = 0;
    for (const { key, weight, rarity, isTopical } of terms) {
      const family = key - (key % FAMILY_SIZE);
      const first = countBelow(segment.keys, family);
      let last = first;
      while ((segment.keys[last] ?? Infinity) < family + FAMILY_SIZE) last++;
      if (first === last) continue;
      present.push({ key, first, last, weight: weight * rarity, isTopical });
      remaining += weight * rarity;
    }
    if (remaining * MARGIN < least) return 0;

    this.scores.fill(0, 0, end);
    this.incidental.fill(0, 0, end);
    this.places.set(EVERY_PLACE);
    let running = end;
    for (const { key, first, last, weight, isTopical } of present) {
      this.shares.fill(0, 0, end);
      for (let term = first; term < last; term++)
        this.spread(segment, end, term, segment.keys[term] === key ? 1 : FAMILY_SHARE, running);
      remaining -= weight;
      running = this.addShares(running, weight, isTopical, least / MARGIN - remaining);
      if (running === 0) break;
    }
    return running;
  }

  /** Gives how many passages then weigh `least` or more, and so stay in the running. */
  private addShares(running: number, weight: number, isTopical: boolean, least: number): number {
    const { scores, incidental, shares, places } = this;
    let kept = 0;
    for (let index = 0; index < running; index++) {
      const place = places[index] ?? 0;
      const added = weight * (shares[place] ?? 0);
      const score = (scores[place] ?? 0) + added;
      if (score < least) continue;
      scores[place] = score;
      if (!isTopical) incidental[place] = (incidental[place] ?? 0) + added;
      places[kept++] = place;
    }
    return kept;
  }

  /** A passage takes the largest share that reaches it, so repeating a word gains nothing. */
  private spread(segment: Segment, end: number, term: number, full: number, running: number): void {
    const { shares, holders, places } = this;
    const count = readHolders(segment, term, end, holders);
    let near = 0;
    for (let index = 0; index < count; index++) {
      const place = holders[index] ?? 0;
      // While every passage is in the running, each holder is near one.
      if (running < end) {
        while (near < running && (places[near] ?? 0) < place - REACH) near++;
        if (near === running) return;
        if ((places[near] ?? 0) > place + REACH) continue;
      }
      const before = Math.min(BEFORE.length, index > 0 ? place - (holders[index - 1] ?? 0) - 1 : place);
      const after = Math.min(AFTER.length, (index + 1 < count ? (holders[index + 1] ?? 0) : end) - place - 1);
      raise(shares, place, full);
      for (let step = 0; step < before; step++) raise(shares, place - step - 1, full * (BEFORE[step] ?? 0));
      for (let step = 0; step < after; step++) raise(shares, place + step + 1, full * (AFTER[step] ?? 0));
      if (after > 0 && segment.questions[place]) raise(shares, place + 1, full * ANSWER_SHARE);
    }
  }
}

function raise(shares: Float64Array, place: number, share: number): void {
  if (share > (shares[place] ?? 0)) shares[place] = share;
}

/** BM25's inverse document frequency. */
export function rarityOf(holders: number, passages: number): number {
  return Math.log(1 + (passages - holders + 0.5) / (holders + 0.5));
}

/** What a passage gains from being written on the date that the query names. `date` is as 20260105. */
export function dateFactor(date: number, { year, month, day }: NamedDate): number {
  if (Math.floor(date / 100) % 100 !== month || (year && Math.floor(date / 10_000) !== year)) return 1;
  const daysLater = (date % 100) - day;
  return day && daysLater >= 0 && daysLater <= DAYS_LATER ? DAY_FACTOR : MONTH_FACTOR;
}
