/** Turns text into the terms under which it is indexed and searched, whatever its case, accents or script. */
import { innerWords, stem } from '../words/terms';

/** Thai, Lao, Myanmar, Khmer, kana, ideographs and Hangul: a space does not mark where a word ends. */
const UNSPACED = String.raw`\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff`;
/** The letters of other scripts, without their commas, question marks and full stops. */
const LETTER = String.raw`\wÀ-ÖØ-ö\u00f8-\u060b\u0620-\u06d3\u06d5-\u0963\u0966-\u0dff\u10a0-\u10ff\u1200-\u135f\u1e00-\u1fff`;
const WORD = new RegExp(String.raw`[${LETTER}]+(?:[-./\\:@'’][${LETTER}]+)*|[${UNSPACED}]+`, 'g');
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

/** Terms that share this many first letters are one family, as "datenbank" and "datenbanken". */
const FAMILY_LETTERS = 5;
/** The keys of one family lie in a range of this size. */
export const FAMILY_SIZE = 2 ** 20;

const LAST_SLOT = 2 ** 17 - 1;
const recentWords = new Map<number, { hash: number; keys: number[] }>();

/** A path or a dotted name is one word. A run of unspaced script gives each character and each pair. */
export function splitWords(text: string): string[] {
  if (!NON_ASCII.test(text)) return text.match(WORD) ?? [];
  const words: string[] = [];
  for (const word of text.normalize('NFKC').match(WORD) ?? []) {
    if (!isUnspaced(word)) words.push(word);
    else
      for (let index = 0; index < word.length; index++) {
        words.push(word.charAt(index));
        if (index > 0) words.push(word.slice(index - 1, index + 1));
      }
  }
  return words;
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

/** A folded word's stem as a number of 52 bits: a hash of its family, and then one of the whole. */
export function keyOf(form: string): number {
  const term = stem(form);
  const family = /\d/.test(term) ? term : term.slice(0, FAMILY_LETTERS);
  return hashOf(family) * FAMILY_SIZE + (hashOf(term) % FAMILY_SIZE);
}

/** The keys of all of a word's forms. Stemming is slow, so recent words are remembered, though only as hashes. */
export function keysOf(word: string): readonly number[] {
  let slot = 0;
  for (let index = 0; index < word.length; index++) slot = (slot * 31 + word.charCodeAt(index)) & LAST_SLOT;
  const hash = hashOf(word) | 0;
  const known = recentWords.get(slot);
  if (known?.hash === hash) return known.keys;
  const keys = formsOf(word).map(keyOf);
  recentWords.set(slot, { hash, keys });
  return keys;
}

/** 32-bit FNV-1a. */
export function hashOf(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}
