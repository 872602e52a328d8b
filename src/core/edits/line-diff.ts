/** Which lines differ between two texts. */
import { diffArrays, structuredPatch } from 'diff';
import { filledLines, splitLines } from './lines';

/** The old lines from `oldStart` up to `oldEnd` became the new ones from `newStart` up to `newEnd`. */
export interface Difference {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

export interface LineCounts {
  added: number;
  removed: number;
}

/** Time grows with its square. Beyond it, all between the common start and end counts as changed. */
const MAX_DISTANCE = 1000;

export function countLines(before: string, after: string): LineCounts {
  const counts = { added: 0, removed: 0 };
  for (const each of diffLines(filledLines(splitLines(before)), filledLines(splitLines(after)))) {
    counts.added += each.newEnd - each.newStart;
    counts.removed += each.oldEnd - each.oldStart;
  }
  return counts;
}

export function diffLines(before: string[], after: string[]): Difference[] {
  let [start, oldEnd, newEnd] = [0, before.length, after.length];
  while (start < oldEnd && start < newEnd && before[start] === after[start]) start++;
  while (start < oldEnd && start < newEnd && before[oldEnd - 1] === after[newEnd - 1]) {
    oldEnd--;
    newEnd--;
  }
  const changes = diffArrays(before.slice(start, oldEnd), after.slice(start, newEnd), {
    maxEditLength: MAX_DISTANCE,
  });
  if (!changes) return [{ oldStart: start, oldEnd, newStart: start, newEnd }];

  const differences: Difference[] = [];
  let [oldAt, newAt] = [start, start];
  for (const { added, removed, count } of changes) {
    const last = differences.at(-1);
    const begun = last?.oldEnd === oldAt && last.newEnd === newAt ? last : undefined;
    const ends = { oldEnd: oldAt + (added ? 0 : count), newEnd: newAt + (removed ? 0 : count) };
    if (begun && (added || removed)) Object.assign(begun, ends);
    else if (added || removed) differences.push({ oldStart: oldAt, newStart: newAt, ...ends });
    [oldAt, newAt] = [ends.oldEnd, ends.newEnd];
  }
  return differences;
}

/** The hunks of a unified diff, for texts without their last line break. Undefined if they differ too much. */
export function unifiedHunks(before: string, after: string): string | undefined {
  const [from = '', to = ''] = [before, after].map((text) => text && `${text}\n`);
  return structuredPatch('', '', from, to, '', '', { context: 3, maxEditLength: MAX_DISTANCE })
    ?.hunks.map(
      ({ oldStart, oldLines, newStart, newLines, lines }) =>
        `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@\n${lines.join('\n')}\n`,
    )
    .join('');
}
