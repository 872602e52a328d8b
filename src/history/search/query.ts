/** Reads what the user types into a search of the history. Words are split and folded as they are for `recall`. */
import { fold, isUnspaced, splitWords } from '../index/tokens';

/** A word or a phrase. A conversation matches if it holds every part of the query. */
export interface QueryPart {
  /** The folded words that a text must hold, in order to hold this. */
  readonly words: readonly string[];
  /** Finds it in what `foldText` gives. */
  readonly pattern: RegExp;
  /** Its words alone do not show that a text holds it. */
  readonly isPhrase: boolean;
  /** A run of its signs that a journal holds as it is, or else nothing. */
  readonly signs: string;
}

const MAX_LENGTH = 500;
/** A shorter word is looked for only at the start of words. */
const SHORTEST_INNER = 3;
/** A quote that is still being typed has no end. */
const CHUNK = /["“”„「]([^"“”„」]*)["“”„」]?|[^\s"“”„「，。、；：！？]+/g;
const SENTENCE_MARKS = /(?<=.)[,.;:!?]+$/;
const MARK = String.raw`[\p{M}\uff9e\uff9f\u1160-\u11ff]`;
/** A character with its marks, or one that is neither ASCII nor plain kana, an ideograph or Hangul. */
const FOLDABLE = new RegExp(
  String.raw`\P{M}${MARK}+|[^\0-\x7f\u3041-\u30fa\u4e00-\u9fff\uac00-\ud7a3]`,
  'gu',
);
const NON_ASCII = /[^\0-\x7f]/;

export function readQuery(text: string): QueryPart[] {
  return [...text.slice(0, MAX_LENGTH).toWellFormed().matchAll(CHUNK)]
    .flatMap(([chunk, quoted]) => quoted?.trim() ?? byScript(chunk.replace(SENTENCE_MARKS, '')))
    .flatMap((each) => (foldText(each) ? partOf(each) : []));
}

export function matchesInside(word: string): boolean {
  return word.length >= SHORTEST_INNER;
}

/** Without accents. `onFold` is told of each change, so that a match can be traced to the text. */
export function foldText(text: string, onFold?: (at: number, from: string, to: string) => void): string {
  if (!NON_ASCII.test(text)) return text;
  return text.replace(FOLDABLE, (character, at: number) => {
    const folded = fold(character.normalize('NFKC'));
    onFold?.(at, character, folded);
    return folded;
  });
}

/** "LRU缓存" is two words, with or without a space. */
function byScript(chunk: string): string[] {
  const runs: string[] = [];
  for (const character of chunk.normalize('NFKC')) {
    const last = runs.at(-1);
    if (last !== undefined && isUnspaced(last) === isUnspaced(character)) runs[runs.length - 1] += character;
    else runs.push(character);
  }
  return runs;
}

function partOf(text: string): QueryPart {
  const words = splitWords(text).map(fold);
  const folded = foldText(text).toLowerCase();
  const isPhrase = words.length !== 1 || words[0] !== folded;
  // The words of a phrase may have Markdown's emphasis between them.
  const source = folded.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '[\\s*_`]+');
  const start = isPhrase || isUnspaced(folded) || matchesInside(folded) ? '' : '(?<![a-z\\d])';
  const signs = /[!#-/:-@[\]^{-~]+|\p{Emoji_Presentation}/u.exec(text.replace(/[*']/g, ''))?.[0] ?? '';
  return { words, isPhrase, signs, pattern: new RegExp(start + source, 'gi') };
}
