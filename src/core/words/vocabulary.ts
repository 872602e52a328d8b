/**
 * Finds the words of a text. A path, a dotted name or a contraction is one word; so is each ideograph.
 * A trim and the index read every word of a conversation, so this makes a string only of a word that is new.
 */

const LETTER = 1;
/** Joins letters into one word. */
const JOINER = 2;
const IDEOGRAPH = 3;
const MOST_JOINERS = 3;

/** The kind of each UTF-16 unit. Letters are those of the scripts that put spaces between words. */
const KINDS = new Uint8Array(0x10000);
for (const range of ['09', 'AZ', '__', 'az', 'ÀÖ', 'Øö', '\u00f8\u1fff', '\uac00\ud7af']) mark(range, LETTER);
for (const range of ['-/', '::', '@@', '\\\\', "''", '’’']) mark(range, JOINER);
for (const range of ['\u3005\u3005', '\u3040\u30ff', '\u3400\u9fff']) mark(range, IDEOGRAPH);

function mark(range: string, kind: number): void {
  KINDS.fill(kind, range.charCodeAt(0), range.charCodeAt(1) + 1);
}

/** Gives what `examine` makes of each word, and asks it only once for each spelling. */
export class Vocabulary<Meaning> {
  /** A hash table with three numbers in a slot: two hashes, which stand for the spelling, and its number from 1. */
  private slots = new Int32Array(3 * 64);
  private readonly meanings: Meaning[] = [];

  /** With `joinsIdeographs`, a run of them is one spelling. */
  constructor(
    private readonly examine: (spelling: string) => Meaning,
    private readonly joinsIdeographs = false,
  ) {}

  get size(): number {
    return this.meanings.length;
  }

  read(text: string, from = 0, to = text.length): Meaning[] {
    const meanings: Meaning[] = [];
    let index = from;
    while (index < to) {
      const start = index;
      let hash = text.charCodeAt(index++);
      const kind = KINDS[hash];
      if (kind !== LETTER && kind !== IDEOGRAPH) continue;
      let check = hash;
      while ((kind === LETTER || this.joinsIdeographs) && index < to) {
        const unit = text.charCodeAt(index);
        const next = KINDS[unit];
        if (next !== kind && !(next === JOINER && kind === LETTER && joins(text, index, to))) break;
        hash = Math.imul(hash, 0x01000193) ^ unit;
        check = (Math.imul(check ^ (check >>> 15), 0x5bd1e995) + unit) | 0;
        index++;
      }
      const number =
        this.slots[this.slotOf(hash, check) + 2] || this.add(text.slice(start, index), hash, check);
      meanings.push(this.meanings[number - 1] as Meaning);
    }
    return meanings;
  }

  private slotOf(hash: number, check: number): number {
    const { slots } = this;
    let slot = 3 * ((hash ^ (check >>> 8)) & (slots.length / 3 - 1));
    while (slots[slot + 2] && (slots[slot] !== hash || slots[slot + 1] !== check))
      slot = (slot + 3) % slots.length;
    return slot;
  }

  private add(spelling: string, hash: number, check: number): number {
    const number = this.meanings.push(this.examine(spelling));
    const old = this.slots;
    if (6 * number > old.length) {
      this.slots = new Int32Array(2 * old.length);
      for (let at = 0; at < old.length; at += 3)
        if (old[at + 2])
          this.slots.set(old.subarray(at, at + 3), this.slotOf(old[at] ?? 0, old[at + 1] ?? 0));
    }
    this.slots.set([hash, check, number], this.slotOf(hash, check));
    return number;
  }
}

export function wordsOf(text: string): string[] {
  return new Vocabulary((spelling) => spelling).read(text);
}

/** Whether the few joiners that start at `index` lead to another letter. */
function joins(text: string, index: number, to: number): boolean {
  let next = index;
  while (next < index + MOST_JOINERS && KINDS[text.charCodeAt(next)] === JOINER) next++;
  return next < to && KINDS[text.charCodeAt(next)] === LETTER;
}
