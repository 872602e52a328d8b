/** Finding a run of lines again by its hash, so that none of a file's text has to be stored. */

/** A count of lines, and their hash. */
export type RunHash = [number, number];

const BASE = 0x01000193;
/** No line is a line break, so this marks the start and the end of the file. */
const EDGE = '\n';

/** With an edge at each end, so line 0 has the index 1. */
export function hashLines(lines: readonly string[]): number[] {
  return [EDGE, ...lines, EDGE].map(hashLine);
}

export function hashRun(hashes: number[], start: number, end: number): RunHash {
  const run = hashes.slice(Math.max(start, 0), end);
  return [run.length, run.reduce(extend, 0)];
}

/** The indexes at which the run begins. An empty one begins everywhere. */
export function startsOfRun(hashes: number[], [length, wanted]: RunHash): number[] {
  let weight = 1;
  for (let count = 0; count < Math.min(length, hashes.length); count++) weight = Math.imul(weight, BASE);
  const starts: number[] = [];
  let rolling = 0;
  hashes.forEach((hash, index) => {
    const leaving = index < length ? 0 : (hashes[index - length] ?? 0);
    rolling = (extend(rolling, hash) - Math.imul(leaving, weight)) | 0;
    if (index >= length - 1 && rolling === wanted) starts.push(index - length + 1);
  });
  return starts;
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
