/** Text as lines. As in the editor, a text that ends with a line break has an empty last line. */
import { isBlank } from '../text';

export const BYTE_ORDER_MARK = '\uFEFF';
export const LINE_END = /\r\n|\n|\r/g;

export function withoutByteOrderMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

export function splitLines(text: string): string[] {
  return withoutByteOrderMark(text).split(LINE_END);
}

/** Without the empty line that follows a last line break. */
export function filledLines(lines: string[]): string[] {
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function withoutBlankEdges(lines: string[]): string[] {
  const hasText = (line: string): boolean => !isBlank(line);
  return lines.slice(Math.max(lines.findIndex(hasText), 0), lines.findLastIndex(hasText) + 1);
}

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}
