/**
 * Fits a long output into a size. It knows no test runner: lines that look like many others go first, since a
 * failure is what differs from the passes around it.
 */
import { characterBoundary, plural, utf8Length } from '../text';

const END_SHARE = 0.35;
const LONGEST_LINE = 1000;
const MOST_LINES_OF_A_RUN = 40;
const CONTEXT_LINES = 3;
/** A word is repeated from this many lines on, and from this share of them. */
const REPEATED = { lines: 8, share: 0.02 };
const NEARLY_ALWAYS = 0.8;
const GAP_BYTES = 32;

export function condense(output: string, maxBytes: number): string {
  if (utf8Length(output) <= maxBytes) return output;
  const lines = output.split('\n').map((line) => shortened(line, Math.min(LONGEST_LINE, maxBytes / 8)));
  const kept = new Set<number>();
  let room = maxBytes - GAP_BYTES;
  const keep = (at: number, reserve = 0): boolean => {
    const line = lines[at];
    if (line === undefined || kept.has(at)) return line !== undefined;
    const bytes = utf8Length(line) + 1 + (kept.has(at - 1) || kept.has(at + 1) ? 0 : GAP_BYTES);
    if (bytes > room - reserve) return false;
    room -= bytes;
    return !!kept.add(at);
  };
  const keepEnd = (reserve: number): void => {
    for (let at = lines.length - 1; keep(at, reserve);) at--;
  };

  keepEnd(maxBytes * (1 - END_SHARE));
  // A failure takes several lines, while a heading stands alone.
  const runs = unusualRuns(lines);
  for (const group of [runs.filter(({ length }) => length > 1), runs.filter(({ length }) => length === 1)]) {
    for (const run of group) run.slice(0, MOST_LINES_OF_A_RUN).every((at) => keep(at));
    for (let step = 1; step <= CONTEXT_LINES; step++)
      for (const run of group) for (const at of [(run[0] ?? 0) - step, (run.at(-1) ?? 0) + step]) keep(at);
  }
  keepEnd(0);

  return [...kept]
    .sort((one, other) => one - other)
    .flatMap((at, index, all) => {
      const gap = at - (all[index - 1] ?? -1) - 1;
      return gap > 0 ? [`[${plural(gap, 'line')} left out]`, lines[at]] : [lines[at]];
    })
    .join('\n');
}

/**
 * The numbers of neighbouring unusual lines. Such a line has no repeated mark, or has one without a mark that nearly
 * always goes with that. A blank line does not part them.
 */
function unusualRuns(lines: string[]): number[][] {
  const least = Math.max(REPEATED.lines, lines.length * REPEATED.share);
  const marks = lines.map(marksOf);
  const counts = tally(marks.flat());
  const repeated = marks.map((own) => own.filter((mark) => (counts.get(mark) ?? 0) >= least));
  const companions = new Map<string, string[]>();
  for (const [pair, count] of tally(
    repeated.flatMap((own) => own.flatMap((mark) => own.map((other) => `${mark} ${other}`))),
  )) {
    const [mark = '', other = ''] = pair.split(' ');
    if (count >= (counts.get(mark) ?? 0) * NEARLY_ALWAYS)
      companions.set(mark, [...(companions.get(mark) ?? []), other]);
  }
  const runs: number[][] = [[]];
  for (const [at, own] of repeated.entries()) {
    const run = runs.at(-1) ?? [];
    if (marks[at]?.length === 0) continue;
    const isUsual =
      own.length > 0 && own.every((mark) => companions.get(mark)?.every((other) => own.includes(other)));
    if (!isUsual) run.push(at);
    else if (run.length > 0) runs.push([]);
  }
  return runs.filter(({ length }) => length > 0);
}

/** Runners put their verdict among a line's first or last two words. Numbers count as alike. */
function marksOf(line: string): string[] {
  const words =
    line
      .replace(/(?<=[[(]) +/g, '')
      .replace(/\d+/g, '0')
      .match(/\S+/g) ?? [];
  return [0, 1, -2, -1].flatMap((place) => (words.at(place) ? `${place}:${words.at(place)}` : []));
}

function tally(items: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

function shortened(line: string, most: number): string {
  const half = Math.floor(most / 2);
  if (line.length <= most) return line;
  return `${line.slice(0, characterBoundary(line, half))}…${line.slice(characterBoundary(line, line.length - half))}`;
}
