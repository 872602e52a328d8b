/** Which lines differ between two texts, by Myers's algorithm. */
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

/** Time and memory grow with its square. Beyond it, all between the common start and end counts as changed. */
const MAX_DISTANCE = 2000;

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
  if (start === oldEnd && start === newEnd) return [];
  const whole = [{ oldStart: start, oldEnd, newStart: start, newEnd }];
  if (start === oldEnd || start === newEnd) return whole;

  // reach[d][i] is how many old lines are used up after d steps, of which i removed a line.
  const reach: Int32Array[] = [];
  for (let distance = 0; distance <= MAX_DISTANCE; distance++) {
    const row = new Int32Array(distance + 1);
    for (let removed = 0; removed <= distance; removed++) {
      let x = distance === 0 ? start : stepInto(reach[distance - 1], removed).x;
      let y = x + distance - 2 * removed;
      while (x < oldEnd && y < newEnd && before[x] === after[y]) {
        x++;
        y++;
      }
      row[removed] = x;
      if (x === oldEnd && y === newEnd) return walkBack(reach, removed);
    }
    reach.push(row);
  }
  return whole;
}

function stepInto(row: Int32Array | undefined, removed: number): { x: number; removes: boolean } {
  const byAdding = row?.[removed] ?? -1;
  const byRemoving = (row?.[removed - 1] ?? -2) + 1;
  return { x: Math.max(byAdding, byRemoving), removes: byRemoving > byAdding };
}

function walkBack(reach: Int32Array[], removedInAll: number): Difference[] {
  const differences: Difference[] = [];
  for (let distance = reach.length, removed = removedInAll; distance > 0; distance--) {
    const { x, removes } = stepInto(reach[distance - 1], removed);
    const y = x + distance - 2 * removed;
    const start = { oldStart: removes ? x - 1 : x, newStart: removes ? y : y - 1 };
    const later = differences.at(-1);
    if (later?.oldStart === x && later.newStart === y) Object.assign(later, start);
    else differences.push({ ...start, oldEnd: x, newEnd: y });
    if (removes) removed--;
  }
  return differences.reverse();
}
