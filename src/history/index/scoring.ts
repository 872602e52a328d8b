/** Weighs the passages and the parts of one segment by the terms that they hold. Every search uses it. */
import { MAX_PASSAGES, readHolders, type Segment } from './segment';

/** Each term is one bit of a mask. */
export const MAX_TERMS = 30;
/** BM25's two constants, and the length in passages that it takes for usual. */
const SATURATION = 0.2;
const LENGTH_EFFECT = 0.5;
const USUAL_PASSAGES = 6;

/** A word of a segment, and how much of a term it counts for. */
export interface WordShare {
  place: number;
  share: number;
}

/** `words` has the largest shares first. */
export interface FoundTerm {
  weight: number;
  words: readonly WordShare[];
}

/** Owns the working arrays, which a search uses again for each segment. */
export class Scorer {
  /** By passage: the weight of the terms that it holds, and which those are. */
  readonly weights = new Float32Array(MAX_PASSAGES + 1);
  readonly masks = new Uint32Array(MAX_PASSAGES + 1);
  /** By part: its BM25 score, its terms, and the weight of its best passage. */
  readonly partScores = new Float32Array(MAX_PASSAGES);
  readonly partMasks = new Uint32Array(MAX_PASSAGES);
  readonly partBests = new Float32Array(MAX_PASSAGES);
  private readonly counts = new Float32Array(MAX_PASSAGES);
  private readonly touched = new Uint16Array(MAX_PASSAGES);
  private readonly partOf = new Uint16Array(MAX_PASSAGES);
  private readonly holders = new Uint16Array(MAX_PASSAGES);
  /** The one that `partOf` is for. */
  private segment?: Segment;

  /** How many passages hold the word. */
  count(segment: Segment, word: number): number {
    return readHolders(segment, word, this.holders);
  }

  score(segment: Segment, terms: readonly FoundTerm[]): void {
    const { partStarts, partItems, starts } = segment;
    for (const array of [this.weights, this.masks]) array.fill(0, 0, starts.length + 1);
    for (const array of [this.partScores, this.partMasks, this.partBests]) array.fill(0, 0, partItems.length);
    if (segment !== this.segment) numberParts(partStarts, this.partOf);
    this.segment = segment;
    terms.forEach((term, place) => this.addTerm(segment, term, 1 << place));
  }

  private addTerm(segment: Segment, { weight, words }: FoundTerm, bit: number): void {
    const { weights, masks, partScores, partMasks, partBests, counts, touched, partOf, holders } = this;
    const { partStarts } = segment;
    let parts = 0;
    for (const { place, share } of words) {
      for (let at = readHolders(segment, place, holders) - 1; at >= 0; at--) {
        const passage = holders[at] ?? 0;
        if ((masks[passage] ?? 0) & bit) continue;
        const part = partOf[passage] ?? 0;
        const sum = (weights[passage] ?? 0) + weight * share;
        masks[passage] = (masks[passage] ?? 0) | bit;
        weights[passage] = sum;
        if (sum > (partBests[part] ?? 0)) partBests[part] = sum;
        if (counts[part] === 0) touched[parts++] = part;
        counts[part] = (counts[part] ?? 0) + share;
      }
    }
    for (let at = 0; at < parts; at++) {
      const part = touched[at] ?? 0;
      const length = ((partStarts[part + 1] ?? 0) - (partStarts[part] ?? 0)) / USUAL_PASSAGES;
      const count = counts[part] ?? 0;
      const damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length);
      partScores[part] = (partScores[part] ?? 0) + (weight * count) / (count + damping);
      partMasks[part] = (partMasks[part] ?? 0) | bit;
      counts[part] = 0;
    }
  }

  /** After `score`: what may not be found must not lift what stands around it either. */
  dropParts(
    { partItems, partVoices, partStarts }: Segment,
    isKept: (item: number, voice: number) => boolean,
  ): void {
    for (let part = 0; part < partItems.length; part++) {
      if (!this.partMasks[part] || isKept(partItems[part] ?? 0, partVoices[part] ?? 0)) continue;
      this.partScores[part] = this.partBests[part] = this.partMasks[part] = 0;
      for (const array of [this.weights, this.masks]) array.fill(0, partStarts[part], partStarts[part + 1]);
    }
  }
}

/** Writes each passage's part. A running sum has no branch to mispredict, and is several times faster than a search. */
function numberParts(partStarts: Uint16Array, partOf: Uint16Array): void {
  const passages = partStarts.at(-1) ?? 0;
  partOf.fill(0, 0, passages);
  for (let part = 1; part < partStarts.length - 1; part++) partOf[partStarts[part] ?? 0] = 1;
  for (let passage = 0, part = 0; passage < passages; passage++)
    partOf[passage] = part += partOf[passage] ?? 0;
}

/** BM25's inverse document frequency. */
export function rarityOf(holders: number, passages: number): number {
  return Math.log(1 + (Math.max(passages - holders, 0) + 0.5) / (holders + 0.5));
}
