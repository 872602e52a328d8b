/** Finds the logs and code in a user's message, which is not read as Markdown. */
import { readFenceLine } from '../../core/fence-line';

/** From this many lines, a paste needs no fence to be recognised, and is folded. */
export const FOLDED_LINES = 12;

/** More lines of prose in a row end a paste. */
const MOST_PROSE_LINES = 4;

/** Nobody types so many short lines without a blank one, unless they are a list. */
const UNBROKEN = { lines: 40, meanLength: 150, listShare: 0.6 };

export interface MessagePart {
  text: string;
  /** Absent for prose. */
  pastedLines?: number;
}

const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]|#+) /;
const LOG_START =
  /^.{0,30}(?:\d\d:\d\d:\d\d|\b(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL|ERR!|PASS|FAIL)\b)|^(?:npm |warning:|error\b.{0,9}:)/;
const SENTENCE = /^\p{L}.*(?:[^.]\.|[?!:。？！：؟])\s*$/u;
const CODE_SIGN = /^\s+\S|[{}[\]<>=|\\_]|\w[(/]|;\s*$|\S {2}|\t/;

/** The passages, joined, are the text. */
export function splitAtPastes(text: string): MessagePart[] {
  return split(text, (lines, start) => fenceAt(lines, start) ?? runAt(lines, start)).flatMap((passage) =>
    passage.pastedLines ? passage : split(passage.text, unbrokenAt),
  );
}

function split(text: string, nextRun: (lines: string[], start: number) => LineRun): MessagePart[] {
  const lines = text.split(/(?<=\n)/);
  const passages: MessagePart[] = [];
  let taken = 0;
  const takeProse = (end: number): void => {
    if (end > taken) passages.push({ text: lines.slice(taken, end).join('') });
  };

  for (let start = 0; start < lines.length;) {
    const { end, isPaste } = nextRun(lines, start);
    if (isPaste) {
      takeProse(start);
      passages.push({ text: lines.slice(start, end).join(''), pastedLines: end - start });
      taken = end;
    }
    start = end;
  }
  takeProse(lines.length);
  return passages;
}

interface LineRun {
  end: number;
  isPaste: boolean;
}

function fenceAt(lines: string[], start: number): LineRun | undefined {
  const fence = readFenceLine(lines[start] ?? '')?.marks;
  if (!fence) return undefined;
  let end = start + 1;
  while (end < lines.length) if (lines[end++]?.trimStart().startsWith(fence)) break;
  return { end, isPaste: true };
}

/** From one line of output to the last before a fence or a paragraph of prose. Most of its lines must be output. */
function runAt(lines: string[], start: number): LineRun {
  const isBlank = (index: number): boolean => !lines[index]?.trim();
  if (isBlank(start)) return { end: start + 1, isPaste: false };
  let [end, outputLines, writtenLines] = [start + 1, 0, 0];
  for (let index = start, written = 0; index < lines.length; index++) {
    if (isBlank(index)) continue;
    const line = lines[index] ?? '';
    const standsAlone = isBlank(index - 1) && isBlank(index + 1);
    if (readFenceLine(line)) break;
    written++;
    if (isOutput(line.slice(0, 300), standsAlone))
      [end, outputLines, writtenLines] = [index + 1, outputLines + 1, written];
    else if (index === start || standsAlone || (isBlank(index - 1) && SENTENCE.test(line))) break;
    else if (written - writtenLines > MOST_PROSE_LINES) break;
  }
  return { end, isPaste: writtenLines >= FOLDED_LINES && outputLines >= writtenLines * 0.6 };
}

/** A log that is written in sentences. The user's own line at either end begins unlike all of its lines. */
function unbrokenAt(lines: string[], start: number): LineRun {
  let end = start;
  while (lines[end]?.trim()) end++;
  const run = lines.slice(start, end);
  const isPaste =
    run.length >= UNBROKEN.lines &&
    run.join('').length <= run.length * UNBROKEN.meanLength &&
    run.filter((line) => LIST_ITEM.test(line)).length <= run.length * UNBROKEN.listShare;
  if (!isPaste) return { end: Math.max(end, start + 1), isPaste };
  const firstWords = run.map((line) => line.split(' ', 1)[0]);
  const recurs = (word: string | undefined): boolean =>
    firstWords.indexOf(word) !== firstWords.lastIndexOf(word);
  const from = firstWords.slice(0, MOST_PROSE_LINES).findIndex(recurs);
  if (from !== 0) return { end: from < 0 ? end : start + from, isPaste: false };
  const after = firstWords.slice(-MOST_PROSE_LINES).reverse().findIndex(recurs);
  return { end: end - Math.max(after, 0), isPaste };
}

function isOutput(line: string, standsAlone: boolean): boolean {
  if (SENTENCE.test(line) && (standsAlone || /[?？؟]\s*$/.test(line))) return false;
  if (LOG_START.test(line)) return true;
  if (LIST_ITEM.test(line) || SENTENCE.test(line)) return false;
  return CODE_SIGN.test(line) || (!standsAlone && /\d/.test(line));
}
