/**
 * One conversation's text, and which passages hold each word. The index of `recall` cannot serve a search as you
 * type: it keeps hashes of stems, so it knows no half-typed word, and it has only what the model may see.
 */
import type { Conversation, TimelineItem } from '../conversation/conversation';
import { partsOf } from '../conversation/exchange';
import type { Steps } from '../recall/steps';
import { formsOf, splitWords } from '../recall/tokens';
import { matchesInside } from './query';

export interface Passage {
  /** The id of the timeline's item. */
  readonly item: string;
  readonly text: string;
  /** The name of the attachment that this is. */
  readonly attachment?: string;
}

export interface WordList {
  readonly passages: readonly Passage[];
  /** Every folded word once, each between line breaks. */
  readonly words: string;
  /** By word: where it starts in `words`, and where its passages start in `holders`. */
  readonly wordStarts: Uint32Array;
  readonly holderStarts: Uint32Array;
  readonly holders: Uint16Array | Uint32Array;
}

const FIT = { inside: 1, start: 2, whole: 4 };
const STEP_LENGTH = 20_000;
/** A word that a step's end cuts in two is whole in the next step. */
const OVERLAP = 200;
const WORDS_PER_STEP = 2000;

export function* buildWordList({ timeline }: Conversation): Steps<WordList> {
  const passages: Passage[] = [];
  const bySpelling = new Map<string, number[]>();
  for (const item of timeline) {
    for (const passage of passagesOf(item)) {
      const number = passages.push(passage) - 1;
      for (let from = 0; from < passage.text.length; from += STEP_LENGTH) {
        for (const word of splitWords(passage.text.slice(from, from + STEP_LENGTH + OVERLAP))) {
          const holders = bySpelling.get(word);
          if (!holders) bySpelling.set(word, [number]);
          else if (holders.at(-1) !== number) holders.push(number);
        }
        yield;
      }
    }
  }
  return { passages, ...(yield* pack(bySpelling, passages.length)) };
}

/** By passage, how well its best word fits the folded `word`, or 0. Undefined if none does. */
export function fitsOf(list: WordList, word: string): Uint8Array | undefined {
  const { words, wordStarts, holderStarts, holders } = list;
  const lead = matchesInside(word) ? '' : '\n';
  const needle = lead + word;
  let fits: Uint8Array | undefined;
  for (let at = words.indexOf(needle); at >= 0; at = words.indexOf(needle, at + needle.length)) {
    const isAtStart = words[at + lead.length - 1] === '\n';
    const fit = !isAtStart ? FIT.inside : words[at + needle.length] === '\n' ? FIT.whole : FIT.start;
    const number = lastNotAbove(wordStarts, at + lead.length);
    fits ??= new Uint8Array(list.passages.length);
    for (let each = holderStarts[number] ?? 0, end = holderStarts[number + 1] ?? 0; each < end; each++) {
      const passage = holders[each] ?? 0;
      if ((fits[passage] ?? 0) < fit) fits[passage] = fit;
    }
  }
  return fits;
}

/** Tool output and the project's instructions are left out: nobody said them, and they would match everything. */
function passagesOf(item: TimelineItem): Passage[] {
  if (item.type === 'milestone') return [{ item: item.id, text: item.label }];
  if (item.type !== 'exchange')
    return 'text' in item && item.type !== 'project' ? [{ item: item.id, text: item.text }] : [];
  return partsOf(item).flatMap(({ source, name, text }): Passage[] => {
    if (source === 'tool') return [];
    if (source === 'attachment') return [{ item: item.id, text: `${name}\n${text}`, attachment: name }];
    return [{ item: item.id, text }];
  });
}

function* pack(bySpelling: Map<string, number[]>, passages: number): Steps<Omit<WordList, 'passages'>> {
  const byWord = new Map<string, number[][]>();
  let [total, steps] = [0, 0];
  for (const [spelling, holders] of bySpelling) {
    if (++steps % WORDS_PER_STEP === 0) yield;
    for (const form of new Set(formsOf(spelling))) {
      if (!byWord.get(form)?.push(holders)) byWord.set(form, [holders]);
      total += holders.length;
    }
  }
  const holders = passages <= 2 ** 16 ? new Uint16Array(total) : new Uint32Array(total);
  const wordStarts = new Uint32Array(byWord.size);
  const holderStarts = new Uint32Array(byWord.size + 1);
  let [number, offset, filled] = [0, 1, 0];
  for (const [word, lists] of byWord) {
    if (number % WORDS_PER_STEP === 0) yield;
    wordStarts[number] = offset;
    offset += word.length + 1;
    for (const list of lists) {
      holders.set(list, filled);
      filled += list.length;
    }
    holderStarts[++number] = filled;
  }
  return { words: ['', ...byWord.keys(), ''].join('\n'), wordStarts, holderStarts, holders };
}

function lastNotAbove(ascending: Uint32Array, value: number): number {
  let [low, high] = [0, ascending.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if ((ascending[middle] ?? 0) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}
