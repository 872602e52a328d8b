/** Remembers which words have followed which, so that repeated wording can be told from new. */

/** Bits per character of text. With this many, few new pairs are mistaken for known ones. */
const BITS_PER_CHARACTER = 4;
const FEWEST_BITS = 2 ** 16;
const MOST_BITS = 2 ** 26;

export class WordPairs {
  private readonly bits: Uint8Array;
  private readonly shift: number;

  constructor(characters: number) {
    const wanted = Math.min(MOST_BITS, Math.max(FEWEST_BITS, characters * BITS_PER_CHARACTER));
    const width = Math.ceil(Math.log2(wanted));
    this.bits = new Uint8Array(2 ** width / 8);
    this.shift = 32 - width;
  }

  /** Records the pair of these word numbers, and says whether it is new. */
  add(first: number, second: number): boolean {
    const mixed = Math.imul(first, 0x85ebca6b) ^ second;
    const hash = Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1) >>> this.shift;
    const byte = this.bits[hash >>> 3] ?? 0;
    const bit = 1 << (hash & 7);
    this.bits[hash >>> 3] = byte | bit;
    return (byte & bit) === 0;
  }
}
