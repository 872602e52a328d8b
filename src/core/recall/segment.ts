/** A segment of an index: a run of passages, and for each term the passages that hold it. It holds no text. */
import { formsOf, keyOf } from './tokens';

/** These bound the longest step of building and of searching. */
export const MAX_PASSAGES = 2048;
const MAX_TERMS = 12_000;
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
  private readonly holdersByKey = new Map<number, number[]>();
  /** So that each spelling is folded and stemmed once. */
  private readonly holdersByWord = new Map<string, number[][]>();

  get isFull(): boolean {
    return (
      this.passages.length === MAX_PASSAGES ||
      this.holdersByWord.size + this.holdersByKey.size >= 2 * MAX_TERMS
    );
  }

  add(passage: Passage, words: readonly string[]): void {
    const place = this.passages.push(passage) - 1;
    for (const word of words) {
      for (const holders of this.holdersByWord.get(word) ?? this.learn(word)) {
        if (holders[holders.length - 1] !== place) holders.push(place);
      }
    }
  }

  private learn(word: string): number[][] {
    const lists = formsOf(word).map((form) => {
      const key = keyOf(form);
      const holders = this.holdersByKey.get(key) ?? [];
      this.holdersByKey.set(key, holders);
      return holders;
    });
    this.holdersByWord.set(word, lists);
    return lists;
  }

  build(): Segment {
    const keys = new Float64Array([...this.holdersByKey.keys()]).sort();
    const offsets = new Uint32Array(keys.length + 1);
    const gaps: number[] = [];
    keys.forEach((key, term) => {
      let previous = 0;
      for (const place of this.holdersByKey.get(key) ?? []) {
        const gap = place - previous;
        if (gap >= LONG_GAP) gaps.push(LONG_GAP | (gap >> 8));
        gaps.push(gap & 0xff);
        previous = place;
      }
      offsets[term + 1] = gaps.length;
    });
    const { passages } = this;
    return {
      exchanges: new Uint32Array(passages.map(({ exchange }) => exchange)),
      parts: new Uint16Array(passages.map(({ part }) => part)),
      starts: new Uint32Array(passages.map(({ start }) => start)),
      lengths: new Uint16Array(passages.map(({ length }) => length)),
      fingerprints: new Uint32Array(passages.map(({ fingerprint }) => fingerprint)),
      questions: new Uint8Array(passages.map(({ isQuestion }) => Number(isQuestion))),
      keys,
      offsets,
      gaps: new Uint8Array(gaps),
    };
  }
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
