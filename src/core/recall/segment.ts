/** A segment of an index: a run of passages, and for each term the passages that hold it. It holds no text. */
import { FAMILY_SIZE, keysOf } from './tokens';

/** These bound the longest step of building and of searching. */
export const MAX_PASSAGES = 2048;
const MAX_OCCURRENCES = 80_000;
/** A gap between two passages takes one byte below this, and else two. */
const LONG_GAP = 0x80;

export interface Passage {
  /** The exchange's place in its index. */
  readonly exchange: number;
  readonly part: number;
  readonly start: number;
  readonly length: number;
  /** The same for passages that repeat each other. */
  readonly fingerprint: number;
  readonly isQuestion: boolean;
}

export interface Segment {
  /** The fields of `Passage`, each by passage. */
  readonly exchanges: Uint32Array;
  readonly parts: Uint16Array;
  readonly starts: Uint32Array;
  readonly lengths: Uint16Array;
  readonly fingerprints: Uint32Array;
  readonly questions: Uint8Array;
  /** The terms' keys, ascending. */
  readonly keys: Float64Array;
  /** Where each term's passages begin in `gaps`, and then where the last end. */
  readonly offsets: Uint32Array;
  readonly gaps: Uint8Array;
}

export class SegmentBuilder {
  private readonly passages: Passage[] = [];
  /**
   * Two numbers for each occurrence of a term: the low part of its key with the passage's place, and the high
   * part. Read as one little-endian number of 64 bits, they sort by key and then by place.
   */
  private occurrences = new Uint32Array(1024);
  private used = 0;

  get isFull(): boolean {
    return this.passages.length === MAX_PASSAGES || this.used >= 2 * MAX_OCCURRENCES;
  }

  add(passage: Passage, words: readonly string[]): void {
    const place = this.passages.push(passage) - 1;
    for (const word of words) {
      for (const key of keysOf(word)) {
        if (this.used === this.occurrences.length) this.grow();
        const family = Math.floor(key / FAMILY_SIZE);
        this.occurrences[this.used++] = (key - family * FAMILY_SIZE) * MAX_PASSAGES + place;
        this.occurrences[this.used++] = family;
      }
    }
  }

  private grow(): void {
    const larger = new Uint32Array(4 * this.used);
    larger.set(this.occurrences);
    this.occurrences = larger;
  }

  build(): Segment {
    const { passages } = this;
    return {
      exchanges: new Uint32Array(passages.map(({ exchange }) => exchange)),
      parts: new Uint16Array(passages.map(({ part }) => part)),
      starts: new Uint32Array(passages.map(({ start }) => start)),
      lengths: new Uint16Array(passages.map(({ length }) => length)),
      fingerprints: new Uint32Array(passages.map(({ fingerprint }) => fingerprint)),
      questions: new Uint8Array(passages.map(({ isQuestion }) => Number(isQuestion))),
      ...termsOf(this.occurrences.subarray(0, this.used)),
    };
  }
}

function termsOf(occurrences: Uint32Array): Pick<Segment, 'keys' | 'offsets' | 'gaps'> {
  new BigUint64Array(occurrences.buffer, 0, occurrences.length / 2).sort();
  const keys: number[] = [];
  const offsets: number[] = [];
  const gaps = new Uint8Array(occurrences.length);
  let used = 0;
  let lastKey = -1;
  let lastPlace = 0;
  for (let at = 0; at < occurrences.length; at += 2) {
    const low = occurrences[at] ?? 0;
    const place = low % MAX_PASSAGES;
    const key = (occurrences[at + 1] ?? 0) * FAMILY_SIZE + (low - place) / MAX_PASSAGES;
    if (key === lastKey && place === lastPlace) continue;
    const gap = key === lastKey ? place - lastPlace : place;
    if (key !== lastKey) {
      keys.push(key);
      offsets.push(used);
    }
    if (gap >= LONG_GAP) gaps[used++] = LONG_GAP | (gap >> 8);
    gaps[used++] = gap & 0xff;
    lastKey = key;
    lastPlace = place;
  }
  offsets.push(used);
  return { keys: new Float64Array(keys), offsets: new Uint32Array(offsets), gaps: gaps.slice(0, used) };
}

/** Writes to `holders` the passages before `end` that hold the term at this place in `keys`. Gives their number. */
export function readHolders(
  { offsets, gaps }: Segment,
  term: number,
  end: number,
  holders: Uint16Array,
): number {
  const last = offsets[term + 1] ?? 0;
  let count = 0;
  let place = 0;
  for (let at = offsets[term] ?? 0; at < last;) {
    const byte = gaps[at++] ?? 0;
    place += byte < LONG_GAP ? byte : ((byte - LONG_GAP) << 8) | (gaps[at++] ?? 0);
    if (place >= end) break;
    holders[count++] = place;
  }
  return count;
}

/** How many of the ascending numbers are less than `limit`. */
export function countBelow(ascending: Float64Array | Uint32Array, limit: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ascending[middle] ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
