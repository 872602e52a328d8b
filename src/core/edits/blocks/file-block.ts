/**
 * Turning a block that names its file into an edit. A block does not say what it replaces, so both of its ends
 * must be found in the file, and every line between them must be kept or rewritten.
 */
import { isBlank } from '../../text';
import { draftOf } from '../draft';
import type { Edit } from '../edit';
import { diffLines } from '../line-diff';
import { filledLines, indentOf, splitLines } from '../lines';
import { type EditProblem, type EditRefusal, refuse } from '../refusal';

/** A line that goes on with what an earlier line of the same depth began. */
const CONTINUES = /^\s*(?:[)\]}{]|<\/|(?:end|fi|done|esac|else|elif|except|finally)\b)/;
/** What a line is about: up to its value or arguments, of which a first string, as a test's name, is part. */
const SUBJECT = /^(?:return|throw|raise|yield)\b|^func \(.*?\) \w+|^[^=:(]+(?:\(\s*(["'`]).*?\1|[=:(])/;

/** `text` is `undefined` if there is no such file. */
export function editForFileBlock(path: string, code: string, text: string | undefined): Edit | EditRefusal {
  if (text === undefined || text === '') return { path, oldText: '', newText: code };
  const file = filledLines(draftOf(text).map(({ shown }) => shown));
  const block = filledLines(splitLines(code));
  const replaced = linesReplacedBy(block, file);
  if (!Array.isArray(replaced)) return refuse(path, replaced);
  const [oldText, newText] = [`${replaced.join('\n')}\n`, `${block.join('\n')}\n`];
  if (oldText === newText) return refuse(path, { reason: 'already-applied' });
  return { path, oldText, newText, wholeLines: true };
}

function linesReplacedBy(block: string[], file: string[]): string[] | EditProblem {
  const depth = indentOf(block[0] ?? '').length;
  if (block.some((line) => !isBlank(line) && indentOf(line).length < depth)) return { reason: 'no-context' };
  const places = block
    .filter((line) => !isBlank(line) && indentOf(line).length === depth && !CONTINUES.test(line))
    .map((line) => placesOf(line, file));
  const found = places.filter((each) => each.length > 0);
  const [first, last] = [found[0], found.at(-1)];
  if (first?.[0] === undefined || last?.[0] === undefined) return { reason: 'no-context' };
  const repeated = [first, last].find((each) => each.length > 1);
  if (repeated) return { reason: 'ambiguous', lines: repeated.map((index) => index + 1) };

  const [start, end] = [first[0], endOfStatement(file, last[0])];
  const isWhole = file.slice(0, start).every(isBlank) && file.slice(end).every(isBlank);
  // Something new at an end of the block could belong anywhere beyond that end.
  const hasNewEnd = first !== places[0] || last !== places.at(-1);
  if (last[0] < start || (hasNewEnd && !isWhole)) return { reason: 'no-context' };
  const replaced = file.slice(start, end);
  return dropsLines(replaced, block) ? { reason: 'drops-lines' } : replaced;
}

function placesOf(line: string, file: string[]): number[] {
  const where = (test: (other: string) => boolean): number[] =>
    file.flatMap((other, at) => (test(other) ? at : []));
  const same = where((other) => other.trim() === line.trim());
  if (same.length > 0 || !definesSomething(line)) return same;
  const subject = subjectOf(line);
  return where((other) => subjectOf(other) === subject && indentOf(other) === indentOf(line));
}

/** A name is defined once, while a second call or condition that starts alike may well be an addition. */
function definesSomething(line: string): boolean {
  const subject = subjectOf(line);
  if (/^(?:return|throw|raise|yield|await|new|if|for|while|switch)\b/.test(subject)) return false;
  return /[\w\s][=:]$|\w \w+\(?$/.test(subject) || /^\s*\w+\([^()]*\)[^()]*\{$/.test(line);
}

function subjectOf(line: string): string {
  return SUBJECT.exec(line.trim())?.[0] ?? line.trim();
}

/** The index after the statement that begins at `start`, with all that is indented under it. */
function endOfStatement(file: string[], start: number): number {
  const depth = indentOf(file[start] ?? '').length;
  let end = start + 1;
  for (const [at, line] of file.entries()) {
    if (at <= start || isBlank(line)) continue;
    const own = indentOf(line).length;
    if (own < depth || (own === depth && !CONTINUES.test(line))) break;
    end = at + 1;
  }
  return end;
}

/** A line of the file with no counterpart in the block may be meant to go, or may just not be shown. */
function dropsLines(replaced: string[], block: string[]): boolean {
  const trimmed = (lines: string[]): string[] => lines.map((line) => line.trim()).filter(Boolean);
  const [before, after] = [trimmed(replaced), trimmed(block)];
  const subjects = (lines: string[]): string[] => lines.map(subjectOf);
  return diffLines(subjects(before), subjects(after)).some(({ oldStart, oldEnd }) => oldEnd > oldStart);
}
