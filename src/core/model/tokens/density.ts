/** Finds the text that takes far more tokens than its bytes suggest: base64, hex, columns of digits, CJK, emoji. */

/** Text is judged in stretches of this length, so that an id in a line of prose or of a log counts for nothing. */
const STRETCH = 256;
const DENSE_SHARE = 0.42;
const DIGIT_WORTH = 0.6;
/** Random letters and digits change kind at least this often. Names in camel case do not. */
const CHARACTERS_PER_CHANGE = 4;
const FIRST_WIDE_CHARACTER = 0x2e80;

type CharacterKind = 'lower' | 'upper' | 'digit' | 'other';

/** How many of the text's bytes cost as much as base64. Text that is less dense counts in part. */
export function denseBytes(text: string): number {
  let dense = 0;
  for (let start = 0; start < text.length; start += STRETCH)
    dense += denseBytesBetween(text, start, Math.min(text.length, start + STRETCH));
  return Math.round(dense);
}

function denseBytesBetween(text: string, start: number, end: number): number {
  let wide = 0;
  let encoded = 0;
  let wordStart = start;
  let changes = 0;
  let digits = 0;
  let previous: CharacterKind = 'other';
  for (let index = start; index <= end; index++) {
    const unit = index < end ? text.charCodeAt(index) : 0;
    const kind = kindOf(unit);
    if (kind === 'other') {
      const length = index - wordStart;
      encoded += changes * CHARACTERS_PER_CHANGE >= length ? length : digits * DIGIT_WORTH;
      wordStart = index + 1;
      changes = digits = 0;
      // A third of a CJK character's bytes, and all of an emoji's.
      if (unit >= FIRST_WIDE_CHARACTER) wide += unit >= 0xd800 && unit <= 0xdfff ? 2 : 1;
    } else {
      if (kind === 'digit') digits++;
      if (kind !== previous && previous !== 'other' && (previous !== 'upper' || kind !== 'lower')) changes++;
    }
    previous = kind;
  }
  return wide + (encoded >= (end - start) * DENSE_SHARE ? encoded : 0);
}

function kindOf(unit: number): CharacterKind {
  if (unit >= 0x61 && unit <= 0x7a) return 'lower';
  if (unit >= 0x41 && unit <= 0x5a) return 'upper';
  return unit >= 0x30 && unit <= 0x39 ? 'digit' : 'other';
}
