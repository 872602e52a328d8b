/** Telling from a file's text whether a change is still in place. A trace holds hashes, and none of the file's text. */
import { diffLines } from './line-diff';
import { hashLines, hashRun, type RunHash, startsOfRun } from './line-hashes';
import { splitLines } from './lines';

/** For each changed place, a passage that only the text before has, and one that only the text after has. */
export type Trace = {
  before: RunHash;
  after: RunHash;
  /** The longest line that the change brought, without its indentation. It shows that the change was only moved. */
  line?: number;
}[];

/** `changed` means that the lines were edited further, so that neither is certain. */
export type TraceState = 'applied' | 'undone' | 'partly-undone' | 'changed';

/** `before` is `undefined` for a new file, and `after` for a deleted one. */
export function traceChange(before: string | undefined, after: string | undefined): Trace {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const [oldHashes, newHashes] = [hashLines(oldLines), hashLines(newLines)];
  const known = new Set(trimmed(oldLines));
  return diffLines(oldLines, newLines).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const brought = trimmed(newLines.slice(newStart, newEnd)).filter((line) => line && !known.has(line));
    const [longest] = brought.sort((one, other) => other.length - one.length);
    return {
      before: distinctPassage(oldHashes, oldStart + 1, oldEnd + 1, newHashes),
      after: distinctPassage(newHashes, newStart + 1, newEnd + 1, oldHashes),
      ...(longest && { line: hashLines([longest])[1] }),
    };
  });
}

/** `text` is `undefined` if there is no such file. Line ends do not count. */
export function stateOfChange(text: string | undefined, trace: Trace): TraceState {
  const lines = linesOf(text);
  const hashes = hashLines(lines);
  const anywhere = new Set(hashLines(trimmed(lines)));
  const found = trace.map(({ before, after, line }) => {
    const isThere = holds(hashes, after);
    const isMoved = !isThere && line !== undefined && anywhere.has(line) && holds(hashes, before);
    return isMoved ? [false, true] : [holds(hashes, before), isThere];
  });
  if (found.every(([before, after]) => after && !before)) return 'applied';
  if (found.every(([before, after]) => before && !after)) return 'undone';
  if (text && found.some(([before, after]) => before && !after)) return 'partly-undone';
  // Undoing the creation of a file may leave it there, empty.
  return text === '' && stateOfChange(undefined, trace) === 'undone' ? 'undone' : 'changed';
}

function trimmed(lines: string[]): string[] {
  return lines.map((line) => line.trim());
}

function linesOf(text: string | undefined): string[] {
  return text === undefined ? [] : splitLines(text);
}

/** The changed lines, with as few around them as `other` needs to lack them. */
function distinctPassage(hashes: number[], start: number, end: number, other: number[]): RunHash {
  for (let context = end > start ? 0 : 1; ; context = context * 2 || 1) {
    const run = hashRun(hashes, start - context, end + context);
    if (run[0] === hashes.length || !holds(other, run)) return run;
  }
}

function holds(hashes: number[], run: RunHash): boolean {
  return startsOfRun(hashes, run).length > 0;
}
