/** Telling from a file's text whether a change is still in place. A trace holds hashes, and none of the file's text. */
import { diffLines } from './line-diff';
import { splitLines } from './lines';

/** A count of lines, and their hash. */
type Passage = [number, number];

/** For each changed place, a passage that only the text before has, and one that only the text after has. */
export type Trace = { before: Passage; after: Passage }[];

/** `changed` means that the lines were edited further, so that neither is certain. */
export type TraceState = 'applied' | 'undone' | 'changed';

const BASE = 0x01000193;
/** No line is a line break, so this marks the start and the end of the file. */
const EDGE = '\n';

/** `before` is `undefined` for a new file. */
export function traceChange(before: string | undefined, after: string): Trace {
  const [oldLines, newLines] = [linesOf(before), linesOf(after)];
  const [oldHashes, newHashes] = [oldLines.map(hashLine), newLines.map(hashLine)];
  return diffLines(oldLines, newLines).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    before: distinctPassage(oldHashes, oldStart, oldEnd, newHashes),
    after: distinctPassage(newHashes, newStart, newEnd, oldHashes),
  }));
}

/** `text` is `undefined` if there is no such file. Line ends do not count. */
export function stateOfChange(text: string | undefined, trace: Trace): TraceState {
  const hashes = linesOf(text).map(hashLine);
  const found = trace.map(({ before, after }) => [holds(hashes, before), holds(hashes, after)]);
  if (found.every(([before, after]) => after && !before)) return 'applied';
  if (found.every(([before, after]) => before && !after)) return 'undone';
  // Undoing the creation of a file may leave it there, empty.
  return text === '' && stateOfChange(undefined, trace) === 'undone' ? 'undone' : 'changed';
}

function linesOf(text: string | undefined): string[] {
  return [EDGE, ...(text === undefined ? [] : splitLines(text)), EDGE];
}

/** The changed lines, with as few around them as `other` needs to lack them. */
function distinctPassage(hashes: number[], start: number, end: number, other: number[]): Passage {
  for (let context = end > start ? 0 : 1; ; context = context * 2 || 1) {
    const lines = hashes.slice(Math.max(start - context, 0), end + context);
    const passage: Passage = [lines.length, lines.reduce(extend, 0)];
    if (lines.length === hashes.length || !holds(other, passage)) return passage;
  }
}

function holds(hashes: number[], [length, wanted]: Passage): boolean {
  let weight = 1;
  for (let count = 0; count < Math.min(length, hashes.length); count++) weight = Math.imul(weight, BASE);
  let rolling = 0;
  return hashes.some((hash, index) => {
    const leaving = index < length ? 0 : (hashes[index - length] ?? 0);
    rolling = (extend(rolling, hash) - Math.imul(leaving, weight)) | 0;
    return index >= length - 1 && rolling === wanted;
  });
}

function extend(hash: number, next: number): number {
  return (Math.imul(hash, BASE) + next) | 0;
}

function hashLine(line: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < line.length; index++) hash = Math.imul(hash ^ line.charCodeAt(index), BASE);
  // Mixed once more, or a difference in one line's last letter could cancel one in the next line.
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}
