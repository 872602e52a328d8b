/**
 * Identifiers and numbers whose sentences do not fit in a note. Quoted alone they cost little, and give the
 * model the exact spelling to write, or to search for with `recall`.
 */
import { type Passage, type PassageSource, type Term, textOf } from './reading';
import type { Scored } from './score';

export interface TermMention {
  readonly term: Term;
  readonly source: PassageSource;
  readonly start: number;
  readonly end: number;
  /** How likely the term is to be needed again, from 0 to 1. */
  readonly likelihood: number;
}

const LONGEST_TERM = 100;
const WORD_BEFORE = /[A-Za-z]{1,12}[ :=#]{1,2}$/;
const WORD_AFTER = /^(?:%| [A-Za-z]{1,12}\b)/;

/** One mention for each exact term in these passages, from the first that has it and still holds. */
export function mentionsIn(scored: readonly Scored[], lastTurn: number): TermMention[] {
  const mentions = new Map<Term, TermMention>();
  for (const { passage, superseded } of scored) {
    if (superseded) continue;
    for (const term of passage.terms) {
      if (!isExact(term) || mentions.has(term)) continue;
      mentions.set(term, { term, ...locate(term, passage), likelihood: likelihood(term, lastTurn) });
    }
  }
  return [...mentions.values()];
}

function isExact({ shape, key }: Term): boolean {
  return (shape === 'identifier' || shape === 'number') && key.length > 1 && key.length <= LONGEST_TERM;
}

/** What came up often, lately or in the user's own words tends to come up again; a number less so. */
function likelihood({ shape, passages, parts, byUser, lastTurn }: Term, now: number): number {
  const uses = parts + (passages - parts) / 2 + (byUser ? 0.5 : 0);
  const habit = uses / (uses + (shape === 'number' ? 6 : 3));
  return habit * (0.4 + (0.6 * lastTurn) / now);
}

/** A number means nothing alone, so it comes with the word after it, or else the word before. */
function locate(term: Term, passage: Passage): Pick<TermMention, 'source' | 'start' | 'end'> {
  const { source } = passage;
  const text = textOf(passage);
  let from = indexOfWord(text, term.key);
  let to = from + term.key.length;
  if (term.shape === 'number') {
    const after = WORD_AFTER.exec(text.slice(to))?.[0].length ?? 0;
    if (after > 0) to += after;
    else from -= WORD_BEFORE.exec(text.slice(0, from))?.[0].length ?? 0;
  }
  return { source, start: passage.start + from, end: passage.start + to };
}

/** Where the word stands by itself; failing that, where its letters first appear. */
export function indexOfWord(text: string, word: string): number {
  for (let index = text.indexOf(word); index >= 0; index = text.indexOf(word, index + 1)) {
    if (!/[\w./-]/.test(text.charAt(index - 1)) && !/\w/.test(text.charAt(index + word.length))) return index;
  }
  return text.indexOf(word);
}
