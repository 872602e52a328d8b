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

/** Keeps a hash among the small integers, which a Map looks up fastest. */
const HASH_MASK = 2 ** 30 - 1;

/** Gives what `examine` makes of each word, and asks it only once for each spelling. */
export class Vocabulary<Meaning> {
  private readonly byHash = new Map<number, { spelling: string; meaning: Meaning }>();
  /** Spellings whose hash another has taken. */
  private readonly bySpelling = new Map<string, Meaning>();

  /** With `joinsIdeographs`, a run of them is one spelling. */
  constructor(
    private readonly examine: (spelling: string) => Meaning,
    private readonly joinsIdeographs = false,
  ) {}

  get size(): number {
    return this.byHash.size;
  }

  read(text: string, from = 0, to = text.length): Meaning[] {
    const meanings: Meaning[] = [];
    let index = from;
    while (index < to) {
      const start = index;
      let hash = text.charCodeAt(index++);
      const kind = KINDS[hash];
      if (kind !== LETTER && kind !== IDEOGRAPH) continue;
      while ((kind === LETTER || this.joinsIdeographs) && index < to) {
        const unit = text.charCodeAt(index);
        const next = KINDS[unit];
        if (next !== kind && !(next === JOINER && kind === LETTER && joins(text, index, to))) break;
        hash = Math.imul(hash, 0x01000193) ^ unit;
        index++;
      }
      meanings.push(this.meaningOf(text, start, index, hash & HASH_MASK));
    }
    return meanings;
  }

  private meaningOf(text: string, start: number, end: number, hash: number): Meaning {
    const known = this.byHash.get(hash);
    if (known && isAt(known.spelling, text, start, end)) return known.meaning;
    const spelling = text.slice(start, end);
    const meaning = this.bySpelling.get(spelling) ?? this.examine(spelling);
    if (known) this.bySpelling.set(spelling, meaning);
    else this.byHash.set(hash, { spelling, meaning });
    return meaning;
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

function isAt(spelling: string, text: string, start: number, end: number): boolean {
  if (spelling.length !== end - start) return false;
  for (let index = start; index < end; index++) {
    if (text.charCodeAt(index) !== spelling.charCodeAt(index - start)) return false;
  }
  return true;
}
