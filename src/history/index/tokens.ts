/** Turns text into the words under which it is indexed and searched, whatever its case, accents or script. */
import { innerWords } from '../../core/words/terms';
import { Vocabulary } from '../../core/words/vocabulary';

/** Raise it with any change to how text is split, so that saved indexes are made again. */
export const TOKENISER_VERSION = 2;

/** Thai, Lao, Myanmar, Khmer, kana, ideographs and Hangul: a space does not mark where a word ends. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af`;
/** A version or a contraction is one word, and a path is several. */
const WORD = new RegExp(
  String.raw`[${UNSPACED}]+|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]|(?<=\d)\.(?=\d)|(?<=\p{L})['’](?=\p{L}))+`,
  'gu',
);
/** The rest of a longer word, which is mostly Base64, is not indexed. */
const LONGEST_WORD = 40;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`);
const NON_ASCII = /[^\0-\x7f]/;
const ACCENTS = /[\u0300-\u036f]/g;
/** What Unicode does not split into a letter and an accent. */
const PLAIN: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  '’': "'",
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** Gives what `examine` makes of the words in each spelling, and asks it only once for each. */
export function wordReader<Meaning>(examine: (words: string[]) => Meaning): Vocabulary<Meaning> {
  return new Vocabulary((spelling) => examine(wordsIn(spelling)), true);
}

export function normalised(text: string): string {
  return NON_ASCII.test(text) ? text.normalize('NFKC') : text;
}

export function splitWords(text: string): string[] {
  return wordReader((words) => words)
    .read(normalised(text))
    .flat();
}

/** A run of unspaced script gives each character and each pair. */
function wordsIn(spelling: string): string[] {
  return (spelling.match(WORD) ?? []).flatMap((word) => {
    if (!isUnspaced(word)) return word.slice(0, LONGEST_WORD);
    return [...word].flatMap((character, at) =>
      at > 0 ? [character, word.slice(at - 1, at + 1)] : character,
    );
  });
}

export function isUnspaced(word: string): boolean {
  return STARTS_UNSPACED.test(word);
}

/** Lower case, without accents. */
export function fold(word: string): string {
  const lower = word.toLowerCase();
  if (!NON_ASCII.test(lower) || isUnspaced(lower)) return lower;
  return lower
    .normalize('NFD')
    .replace(ACCENTS, '')
    .replace(NOT_PLAIN, (letter) => PLAIN[letter] ?? letter);
}

/** The word and, for an identifier, the words inside it; all folded. */
export function formsOf(word: string): string[] {
  return [word, ...innerWords(word)].map(fold);
}

/** 32-bit FNV-1a. */
export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
