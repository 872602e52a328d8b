/**
 * A proposal as Apply needs it: the exact lines that change, and the lines around them. Apply finds that place
 * again, or nothing. The file's own lines are kept only as hashes, since they may hold secrets.
 */
import type { Edit } from './edit';
import { isBlank } from '../text';
import { finishDraft, type Finished, type PlainLine, withLineEndsOf } from './draft';
import { diffLines } from './line-diff';
import { hashLines, hashRun, startsOfRun } from './line-hashes';
import { filledLines, splitLines } from './lines';
import { type EditRefusal, refuse } from './refusal';

/** A count of lines, and their hash. */
type HashedRun = [number, number];

/** As an `edit` entry stores it. */
interface Hunk {
  above: HashedRun;
  removed: HashedRun;
  below: HashedRun;
  isUnique: boolean;
  kept: [number, number];
  text: string;
}

export interface Proposed {
  path: string;
  replacements: Omit<Edit, 'path'>[];
  hunks?: Hunk[];
}

/** How many lines with text stand for a side of the place. */
const CONTEXT_LINES = 3;

export function hunksBetween(before: string, after: string): Hunk[] {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  const hashes = hashLines(oldLines);
  return diffLines(oldLines, newLines).map(({ oldStart, oldEnd, newStart, newEnd }) => {
    const [start, end] = [oldStart + 1, oldEnd + 1];
    const removed = hashRun(hashes, start, end);
    const change = changeBetween(oldLines.slice(oldStart, oldEnd), newLines.slice(newStart, newEnd));
    const isUnique = end > start && startsOfRun(hashes, removed).length === 1;
    const [up, down] = [contextFrom(oldLines, oldStart - 1, -1), contextFrom(oldLines, oldEnd, 1)];
    for (let times = 1; ; times *= 2) {
      const [above, below] = [
        hashRun(hashes, start - up * times, start),
        hashRun(hashes, end, end + down * times),
      ];
      const hunk = { above, removed, below, isUnique, ...change };
      if (placesOf(hunk, hashes).length === 1) return hunk;
    }
  });
}

/** `text` is undefined if there is no such file. Each proposal is placed in the result of those before it. */
export function applyProposals(
  text: string | undefined,
  proposals: readonly Proposed[],
): Finished | EditRefusal {
  let draft: PlainLine[] = splitLines(text ?? '').map((line, origin) => ({ text: line, origin }));
  let hashes = hashLines(draft.map((line) => line.text));
  for (const [index, proposal] of proposals.entries()) {
    const isNew = proposal.replacements[0]?.oldText === '';
    if (isNew && (draft.length > 1 || draft[0]?.text))
      return refuse(proposal.path, { reason: 'file-exists' });
    if (!isNew && text === undefined && index === 0) return refuse(proposal.path, { reason: 'no-file' });
    const hunks = proposal.hunks ?? hunksWithoutContext(proposal);
    const places = hunks.map((hunk) => placesOf(hunk, hashes));
    const placed = hunks
      .map((hunk, at) => ({ hunk, start: places[at]?.[0] ?? 0 }))
      .sort((a, b) => b.start - a.start);
    const overlaps = placed.some(
      ({ hunk, start }, at) => start + hunk.removed[0] > (placed[at - 1]?.start ?? Infinity),
    );
    if (overlaps || places.some(({ length }) => length !== 1))
      return refuse(proposal.path, { reason: 'outdated' });
    for (const { hunk, start } of placed) {
      const end = start + hunk.removed[0];
      const written = changed(
        draft.slice(start - 1, end - 1).map((line) => line.text),
        hunk,
      );
      draft = draft.slice(0, start - 1).concat(
        written.map((line) => ({ text: line })),
        draft.slice(end - 1),
      );
      hashes = hashes.slice(0, start).concat(hashLines(written).slice(1, -1), hashes.slice(end));
    }
  }
  const finished = finishDraft(text ?? '', draft);
  return text === undefined
    ? withLineEndsOf(proposals[0]?.replacements[0]?.newText ?? '', finished)
    : finished;
}

/**
 * Lines that had no twin are known by one side, so that the user may go on writing on the other. Any others need
 * both: deleting a function would put its neighbour's last line above the same context.
 */
function placesOf({ above, removed, below, isUnique }: Hunk, hashes: number[]): number[] {
  const [starts, ends] = [new Set(startsOfRun(hashes, above)), new Set(startsOfRun(hashes, below))];
  const candidates = removed[0] > 0 ? startsOfRun(hashes, removed) : [...ends];
  return candidates.filter((start) => {
    const sides = [starts.has(start - above[0]), ends.has(start + removed[0])];
    return isUnique ? sides.includes(true) : !sides.includes(false);
  });
}

/** A side that has no text reaches to the file's edge. */
function contextFrom(lines: string[], from: number, step: 1 | -1): number {
  let [count, filled] = [0, 0];
  for (let line; filled < CONTEXT_LINES && (line = lines[from + count * step]) !== undefined; count++)
    if (!isBlank(line)) filled++;
  return filled > 0 ? count : count + 1;
}

/** What the two have in common at their ends is only counted, since a secret may stand beside the change. */
function changeBetween(oldLines: string[], newLines: string[]): Pick<Hunk, 'kept' | 'text'> {
  const [from, to] = [[...joined(oldLines)], [...joined(newLines)]];
  const most = Math.min(from.length, to.length);
  let [start, end] = [0, 0];
  while (start < most && from[start] === to[start]) start++;
  while (start + end < most && from.at(-1 - end) === to.at(-1 - end)) end++;
  return { kept: [start, end], text: to.slice(start, to.length - end).join('') };
}

function changed(oldLines: string[], { kept: [start, end], text }: Hunk): string[] {
  const from = [...joined(oldLines)];
  return [...from.slice(0, start), text, ...from.slice(from.length - end)].join('').split('\n').slice(0, -1);
}

function joined(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}

/** Cairn 0.1 recorded no context, so its proposals are placed only where they quote whole lines exactly. */
function hunksWithoutContext({ replacements }: Proposed): Hunk[] {
  return replacements.map(({ oldText, newText }) => {
    const [from = [], to = []] = [oldText, newText].map((text) =>
      oldText ? filledLines(splitLines(text)) : splitLines(text),
    );
    const removed = hashRun(hashLines(from), 1, from.length + 1);
    return { above: [0, 0], removed, below: [0, 0], isUnique: true, ...changeBetween(from, to) };
  });
}
