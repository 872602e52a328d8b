/** A segment of an index: a run of passages, and for each word the passages that hold it. */
import type { Voice } from '../items';
import { formsOf, hashOf, normalised, wordReader } from './tokens';

/** With these, and a last passage on top, every offset in a segment fits 16 bits. */
export const MAX_PASSAGES = 8192;
const MAX_OFFSET = 58_000;
/** A gap between two passages takes one byte below this, and else two. */
const LONG_GAP = 0x80;
const MOST_KNOWN_SPELLINGS = 200_000;

export const PassageFlag = { question: 1, code: 2 };

export interface Segment {
  /** By part: its item, its number in that item, its voice, and its first passage. The last has one more. */
  readonly partItems: Uint32Array;
  readonly partNumbers: Uint16Array;
  readonly partVoices: Uint8Array;
  readonly partStarts: Uint16Array;
  /** By passage. Those that repeat each other have the same fingerprint. */
  readonly starts: Uint32Array;
  readonly lengths: Uint16Array;
  readonly flags: Uint8Array;
  readonly fingerprints: Uint32Array;
  /** Every folded word once, as `asStored` gives it, in order, each after a line break. */
  readonly words: string;
  /** By word, and one more: its line break in `words`, and where its passages begin in `gaps`. */
  readonly wordStarts: Uint16Array;
  readonly gapStarts: Uint16Array;
  readonly gaps: Uint8Array;
}

/** The numbers are the builder's, for the segment that it is building. */
interface IndexedWord {
  text: string;
  hash: number;
  /** The last passage that holds it, counted over all that the lexicon has served. */
  last: number;
  bytes: number;
  offset: number;
}

/** Folding and splitting a spelling is slow, so a lexicon serves many segments, one after the other. */
export class Lexicon {
  passages = 0;
  private readonly words = new Map<string, IndexedWord>();
  private readonly reader = wordReader((words) => words.flatMap(formsOf).map((form) => this.wordFor(form)));

  get isFull(): boolean {
    return this.reader.size > MOST_KNOWN_SPELLINGS;
  }

  /** Gives the function that reads a range of the text. */
  readerOf(text: string): (start: number, end: number) => IndexedWord[][] {
    // Normalising moves offsets, and most texts need none.
    if (normalised(text) === text) return (start, end) => this.reader.read(text, start, end);
    return (start, end) => this.reader.read(normalised(text.slice(start, end)));
  }

  private wordFor(form: string): IndexedWord {
    const text = asStored(form);
    const word = this.words.get(text) ?? { text, hash: hashOf(text) | 0, last: 0, bytes: 0, offset: 0 };
    this.words.set(text, word);
    return word;
  }
}

/** One character for each byte of its UTF-8. A single wider one would double the size of a segment's words. */
export function asStored(word: string): string {
  return Buffer.from(word).toString('latin1');
}

export class SegmentBuilder {
  private readonly parts: { item: number; number: number; voice: Voice; first: number }[] = [];
  private readonly passages: { start: number; length: number; flags: number; fingerprint: number }[] = [];
  private readonly words: IndexedWord[] = [];
  /** For each passage that holds a word: the word, and the gap from its last passage. */
  private readonly heldWords: IndexedWord[] = [];
  private readonly heldGaps: number[] = [];
  private readonly passagesBefore: number;
  private gapBytes = 0;
  private wordLength = 0;

  constructor(private readonly lexicon: Lexicon) {
    this.passagesBefore = lexicon.passages;
  }

  /** From 0 to 1. */
  get fullness(): number {
    return Math.max(
      this.passages.length / MAX_PASSAGES,
      Math.max(this.gapBytes, this.wordLength) / MAX_OFFSET,
    );
  }

  /** `seed` goes into the fingerprint, which it gives. */
  add(
    part: { item: number; number: number; voice: Voice },
    { start, length, flags }: { start: number; length: number; flags: number },
    spellings: IndexedWord[][],
    seed: number,
  ): number {
    const passage = this.passages.length;
    const last = this.parts.at(-1);
    if (last?.item !== part.item || last.number !== part.number) this.parts.push({ ...part, first: passage });
    const counted = ++this.lexicon.passages;
    let fingerprint = seed ^ length;
    for (const words of spellings) {
      for (const word of words) {
        fingerprint = Math.imul(fingerprint ^ word.hash, 0x01000193) ^ (fingerprint >>> 15);
        if (word.last !== counted) this.hold(word, counted);
      }
    }
    this.passages.push({ start, length, flags, fingerprint });
    return fingerprint;
  }

  build(): Segment {
    const { parts, passages, words, heldWords, heldGaps } = this;
    const sorted = words.toSorted((one, other) => (one.text < other.text ? -1 : 1));
    const [wordStarts, gapStarts] = [new Uint16Array(words.length + 1), new Uint16Array(words.length + 1)];
    sorted.forEach((word, place) => {
      word.offset = gapStarts[place] ?? 0;
      gapStarts[place + 1] = word.offset + word.bytes;
      wordStarts[place + 1] = (wordStarts[place] ?? 0) + word.text.length + 1;
    });
    const gaps = new Uint8Array(this.gapBytes);
    heldWords.forEach((word, at) => {
      const gap = heldGaps[at] ?? 0;
      if (gap >= LONG_GAP) gaps[word.offset++] = LONG_GAP | (gap >> 8);
      gaps[word.offset++] = gap & 0xff;
    });
    return {
      partItems: new Uint32Array(parts.map(({ item }) => item)),
      partNumbers: new Uint16Array(parts.map(({ number }) => number)),
      partVoices: new Uint8Array(parts.map(({ voice }) => voice)),
      partStarts: new Uint16Array([...parts.map(({ first }) => first), passages.length]),
      starts: new Uint32Array(passages.map(({ start }) => start)),
      lengths: new Uint16Array(passages.map(({ length }) => length)),
      flags: new Uint8Array(passages.map(({ flags }) => flags)),
      fingerprints: new Uint32Array(passages.map(({ fingerprint }) => fingerprint)),
      words: ['', ...sorted.map(({ text }) => text), ''].join('\n'),
      wordStarts,
      gapStarts,
      gaps,
    };
  }

  private hold(word: IndexedWord, passage: number): void {
    if (word.last <= this.passagesBefore) {
      word.last = this.passagesBefore;
      word.bytes = 0;
      this.words.push(word);
      this.wordLength += word.text.length + 1;
    }
    const gap = passage - word.last;
    const bytes = gap < LONG_GAP ? 1 : 2;
    word.last = passage;
    word.bytes += bytes;
    this.gapBytes += bytes;
    this.heldWords.push(word);
    this.heldGaps.push(gap);
  }
}

export function wordAt({ words, wordStarts }: Segment, place: number): string {
  return words.slice((wordStarts[place] ?? 0) + 1, wordStarts[place + 1]);
}

/** The places of the words that begin with `prefix`. */
export function wordsBeginning(segment: Segment, prefix: string): number[] {
  const { words, wordStarts } = segment;
  const count = wordStarts.length - 1;
  const isBefore = (place: number): boolean => {
    const start = (wordStarts[place] ?? 0) + 1;
    for (let at = 0; at < prefix.length; at++) {
      const difference = words.charCodeAt(start + at) - prefix.charCodeAt(at);
      if (difference !== 0) return difference < 0;
    }
    return false;
  };
  const places: number[] = [];
  for (let place = firstWhereNot(count, isBefore); place < count; place++) {
    if (!words.startsWith(prefix, (wordStarts[place] ?? 0) + 1)) break;
    places.push(place);
  }
  return places;
}

/** The places of the words that hold `part` anywhere. */
export function wordsHolding({ words, wordStarts }: Segment, part: string): number[] {
  const places: number[] = [];
  for (let at = words.indexOf(part); at >= 0;) {
    const next = firstWhereNot(wordStarts.length, (place) => (wordStarts[place] ?? 0) <= at);
    places.push(next - 1);
    at = words.indexOf(part, wordStarts[next]);
  }
  return places;
}

/** Writes the passages that hold the word to `holders`, ascending, and gives their number. */
export function readHolders({ gapStarts, gaps }: Segment, word: number, holders: Uint16Array): number {
  const end = gapStarts[word + 1] ?? 0;
  let count = 0;
  let passage = -1;
  for (let at = gapStarts[word] ?? 0; at < end;) {
    const byte = gaps[at++] ?? 0;
    passage += byte < LONG_GAP ? byte : ((byte - LONG_GAP) << 8) | (gaps[at++] ?? 0);
    holders[count++] = passage;
  }
  return count;
}

function firstWhereNot(count: number, isBefore: (place: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}
