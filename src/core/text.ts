/** Measuring and cutting text without breaking a character in two. */

/** Offsets into a text. `end` is not part of it. */
export interface TextRange {
  start: number;
  end: number;
}

const NON_ASCII = /[^\0-\x7f]/;

export function utf8Length(text: string): number {
  if (!NON_ASCII.test(text)) return text.length;
  let bytes = text.length;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) bytes += unit < 0x800 || isSurrogate(unit) ? 1 : 2;
  }
  return bytes;
}

function isSurrogate(unit: number): boolean {
  return unit >= 0xd800 && unit <= 0xdfff;
}

/** The nearest offset at or before `offset` that is not inside a surrogate pair. */
export function characterBoundary(text: string, offset: number): number {
  const unit = text.charCodeAt(offset);
  return offset > 0 && unit >= 0xdc00 && unit <= 0xdfff ? offset - 1 : offset;
}

/** The longest start of `text` that takes at most `maxBytes` in UTF-8. */
export function cutToBytes(text: string, maxBytes: number): string {
  let bytes = 0;
  let end = 0;
  for (const character of text) {
    bytes += utf8Length(character);
    if (bytes > maxBytes) break;
    end += character.length;
  }
  return text.slice(0, end);
}

/** The start of `text` on one line, with an ellipsis if there was more than `maxLength`. */
export function excerpt(text: string, maxLength: number): string {
  const trimmed = text.trim();
  const head = trimmed.slice(0, characterBoundary(trimmed, maxLength * 8));
  const line = head.replace(/\s+/g, ' ');
  if (line.length <= maxLength && head.length === trimmed.length) return line;
  return `${line.slice(0, characterBoundary(line, maxLength - 1)).trimEnd()}…`;
}

export function isBlank(text: string): boolean {
  return !/[^\s\u0085]/.test(text);
}

/** "41,000". Done by hand because the first use of Intl costs tens of milliseconds. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** "1 pin", "3 pins". */
export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}
