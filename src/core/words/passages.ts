/** Splits a text into passages: sentences, lines of a list, lines of code. */
import { openFenceAfter } from '../fence-line';
import { characterBoundary } from '../text';

export interface PassageRange {
  readonly start: number;
  readonly end: number;
  /** It lies in a fenced block. */
  readonly code: boolean;
}

const MAX_LENGTH = 320;
const LIST_MARK = /^\s{0,12}(?:[-*+•>]|#{1,6}|\d{1,3}[.)])\s/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|cf|Dr|Mr|Mrs|Ms|St|approx))[.!?]["'”’)*]{0,2}(?=\s)|[。！？]/g;
const SPACE = /\s/;

export function splitPassages(text: string): PassageRange[] {
  const spans: PassageRange[] = [];
  let fence: string | undefined;
  for (let lineStart = 0; lineStart < text.length;) {
    const lineBreak = text.indexOf('\n', lineStart);
    const lineEnd = lineBreak < 0 ? text.length : lineBreak;
    const line = text.slice(lineStart, lineEnd);
    const after = openFenceAfter(line, fence);
    if (after !== fence) {
      fence = after;
    } else if (fence) {
      addSpan(spans, text, lineStart, lineEnd, true);
    } else if (line) {
      addSentences(spans, text, line, lineStart);
    }
    lineStart = lineEnd + 1;
  }
  return spans;
}

function addSentences(spans: PassageRange[], text: string, line: string, offset: number): void {
  let start = LIST_MARK.exec(line)?.[0].length ?? 0;
  SENTENCE_END.lastIndex = start;
  while (SENTENCE_END.test(line)) {
    addSpan(spans, text, offset + start, offset + SENTENCE_END.lastIndex, false);
    start = SENTENCE_END.lastIndex;
  }
  addSpan(spans, text, offset + start, offset + line.length, false);
}

/** Adds the range without the space around it, in pieces if it is too long. */
function addSpan(spans: PassageRange[], text: string, from: number, to: number, code: boolean): void {
  let start = from;
  let end = to;
  while (end > start && isSpace(text, end - 1)) end--;
  while (start < end) {
    while (isSpace(text, start)) start++;
    const stop = end - start > MAX_LENGTH ? breakAfter(text, start) : end;
    spans.push({ start, end: stop, code });
    start = stop;
  }
}

function isSpace(text: string, index: number): boolean {
  const unit = text.charCodeAt(index);
  return unit <= 0x20 ? true : unit > 0x7f && SPACE.test(text.charAt(index));
}

/** Where a long passage breaks: after a clause, else after a word, else after a character. */
function breakAfter(text: string, start: number): number {
  const head = text.slice(start, start + MAX_LENGTH);
  const clause = Math.max(head.lastIndexOf('; '), head.lastIndexOf(', ')) + 1;
  const length = [clause, head.lastIndexOf(' ')].find((each) => each > MAX_LENGTH / 3);
  return length ? start + length : characterBoundary(text, start + MAX_LENGTH);
}
