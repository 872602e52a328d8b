/** Places edits that are built from real commits, times a large file, and fails when a target is missed. */
import { parseArgs } from 'node:util';
import { maskSecrets } from '../../../src/core/secrets/secrets.ts';
import { place } from '../../unit/edits/placing.mjs';
import { changesOf } from './commits.mjs';
import { FORMS } from './forms.mjs';

const MIN_RIGHT_SHARE = 0.95;
const LARGE_FILE_LINES = 5000;
const MAX_MS = 50;
const RUNS = 21;

const { values, positionals: repositories } = parseArgs({
  allowPositionals: true,
  options: { count: { type: 'string', default: '200' }, verbose: { type: 'boolean' } },
});
const count = Number(values.count);
if (repositories.length === 0 || !(count >= 1)) {
  console.error('Usage: npm run bench:edits -- [--count 200] [--verbose] REPOSITORY...');
  process.exit(1);
}

/** From each repository in turn, so that one with a short history leaves its share to the others. */
function collectChanges() {
  const changes = [];
  const sources = repositories.map(changesOf);
  while (changes.length < count && sources.length > 0) {
    const source = sources.shift();
    const { value, done } = source.next();
    if (done) continue;
    changes.push(value);
    sources.push(source);
  }
  if (changes.length < count) throw new Error(`The repositories have only ${changes.length} usable commits.`);
  return changes;
}

function outcomeOf({ before, after, edits }) {
  if (!Array.isArray(edits)) return edits.reason;
  const result = place(before, ...edits);
  if (result.reason) return result.reason;
  if (result === after) return 'right';
  const unindented = (text) => text.replace(/^[ \t]+/gm, '');
  return unindented(result) === unindented(after) ? 'different in indentation' : 'different';
}

function scoreForms(changes) {
  let isMet = true;
  for (const [name, build] of Object.entries(FORMS)) {
    const tally = { right: 0, different: 0 };
    for (const change of changes) {
      const outcome = outcomeOf(build(change));
      tally[outcome] = (tally[outcome] ?? 0) + 1;
      if (outcome.startsWith('different') || (values.verbose && outcome !== 'right')) {
        console.log(`  ${outcome}: ${change.commit.slice(0, 10)} ${change.path}`);
      }
    }
    const share = tally.right / changes.length;
    const counts = Object.entries(tally).map(([outcome, number]) => `${number} ${outcome}`);
    console.log(`${name.padEnd(32)} ${(share * 100).toFixed(1).padStart(5)}%  ${counts.join(', ')}`);
    isMet &&= share >= MIN_RIGHT_SHARE && tally.different === 0 && !tally['different in indentation'];
  }
  return isMet;
}

function sortedTimes(work) {
  return Array.from({ length: RUNS }, () => {
    const started = performance.now();
    work();
    return performance.now() - started;
  }).sort((a, b) => a - b);
}

/** The file is the commits' own files, one after another, with a function to edit near its end. */
function timeLargeFile(changes) {
  const target = ['    function timed(a) {', '        return a + 1;', '    }'];
  const lines = changes
    .flatMap(({ before }) => before.split('\n'))
    .slice(0, LARGE_FILE_LINES - target.length);
  const text = lines.toSpliced(-10, 0, ...target).join('\n');
  const edit = (oldText) => ({ path: 'large.js', oldText, newText: oldText.replace('+ 1', '+ 2') });
  const cases = [
    ['exact', edit(target.join('\n')), 'placed'],
    ['re-indented', edit('function timed(a) {\n  return a + 1;\n}'), 'placed'],
    ['missing, with a hint', edit('function timed(b) {\n  return b + 1;\n}'), 'missing'],
  ];
  console.log(
    `\nA file of ${lines.length + target.length} lines and ${text.length} characters, ${RUNS} runs:`,
  );
  const masking = sortedTimes(() => maskSecrets(text))[RUNS >> 1];
  console.log(`${'masking, which each includes'.padEnd(32)} median ${masking.toFixed(1)} ms`);
  return cases
    .map(([name, each, expected]) => {
      const times = sortedTimes(() => place(text, each));
      const median = times[RUNS >> 1];
      const outcome = place(text, each).reason ?? 'placed';
      console.log(
        `${name.padEnd(32)} median ${median.toFixed(1)} ms, slowest ${times.at(-1).toFixed(1)} ms (${outcome})`,
      );
      return median < MAX_MS && outcome === expected;
    })
    .every(Boolean);
}

const changes = collectChanges();
console.log(`${changes.length} commits of ${repositories.length} repositories:`);
const results = [scoreForms(changes), timeLargeFile(changes)];
if (!results.every(Boolean)) {
  console.error('\nA target is missed.');
  process.exitCode = 1;
}
