import assert from 'node:assert/strict';
import fc from 'fast-check';
import { readBlock } from '../../../src/core/edits/blocks/block.ts';
import { diffLines } from '../../../src/core/edits/line-diff.ts';
import { stateOfChange, traceChange } from '../../../src/core/edits/trace.ts';
import { place } from './placing.mjs';

const RUNS = 2000;

/** Few different lines, so that twins and near twins are common. */
const line = fc
  .tuple(
    fc.constantFrom('', '  ', '    '),
    fc.constantFrom('a();', 'b();', 'if (c) {', '}', 'd = 1;', 'e', ''),
  )
  .map(([indent, text]) => (text ? indent + text : ''));
const lines = (minLength, maxLength) => fc.array(line, { minLength, maxLength });
/** A file as stretches: lines that no hunk shows, and then a hunk. */
const stretches = fc.array(
  fc.record({
    unseen: lines(0, 4),
    above: lines(1, 3),
    removed: lines(0, 2),
    added: lines(0, 3),
    below: lines(1, 3),
  }),
  { minLength: 1, maxLength: 3 },
);
const textOf = (some, end = '\n') => some.map((each) => each + end).join('');
const fileOf = (all, side, end) =>
  textOf(
    all.flatMap((s) => [...s.unseen, ...s.above, ...s[side], ...s.below]),
    end,
  );

/** `attempt` gives the outcome and the right text. A refusal passes, so enough must be placed. */
function assertNeverDifferent(seed, arbitraries, attempt) {
  let placed = 0;
  const property = fc.property(...arbitraries, (...values) => {
    const [outcome, expected] = attempt(...values);
    if (typeof outcome !== 'string') return;
    placed++;
    assert.equal(outcome, expected);
  });
  fc.assert(property, { seed, numRuns: RUNS });
  assert.ok(placed > RUNS / 3, `Only ${placed} were placed.`);
}

describe('edits of random files', () => {
  const lineEnd = fc.constantFrom('\n', '\r\n');

  it('never give a different result as a diff, however it is shifted and numbered', () => {
    assertNeverDifferent(
      1,
      [stretches, lineEnd, fc.constantFrom('', '  ', '    '), fc.nat(30)],
      (all, end, shift, number) => {
        const signed = (sign, some) => some.map((each) => sign + (each && shift + each));
        const hunks = all.flatMap((s) => [
          `@@ -${number + 1},1 +1,1 @@`,
          ...[
            signed(' ', s.above),
            signed('-', s.removed),
            signed('+', s.added),
            signed(' ', s.below),
          ].flat(),
        ]);
        // Lines of one depth do not show the edit's unit, so here they are not shifted.
        const showsUnit = (s) =>
          new Set([...s.above, ...s.removed, ...s.below].filter(Boolean).map((each) => each.search(/\S/)))
            .size > 1;
        fc.pre(shift === '' || all.every(showsUnit));
        const { edits } = readBlock('diff a.js', textOf(hunks));
        return [edits && place(fileOf(all, 'removed', end), ...edits), fileOf(all, 'added', end)];
      },
    );
  });

  it('never give a different result as independent replacements', () => {
    assertNeverDifferent(2, [stretches, lineEnd, fc.constantFrom('', '\uFEFF')], (all, end, mark) => {
      const edits = all.map((s) =>
        [s.removed, s.added].map((side) => textOf([...s.above, ...side, ...s.below])),
      );
      const before = fileOf(all, 'removed', '\n');
      fc.pre(edits.every(([oldText]) => before.indexOf(oldText) === before.lastIndexOf(oldText)));
      return [place(mark + fileOf(all, 'removed', end), ...edits), mark + fileOf(all, 'added', end)];
    });
  });

  it('never give a different result as replacements that build on each other', () => {
    const steps = fc.array(fc.tuple(fc.nat(), fc.integer({ min: 2, max: 4 }), lines(1, 3)), {
      minLength: 1,
      maxLength: 3,
    });
    assertNeverDifferent(3, [lines(4, 12), steps], (start, all) => {
      let now = start;
      const edits = all.map(([at, length, added]) => {
        const [text, oldText] = [textOf(now), textOf(now.slice(at % now.length).slice(0, length))];
        fc.pre(text.indexOf(oldText) === text.lastIndexOf(oldText));
        now = now.toSpliced(at % now.length, length, ...added);
        return [oldText, textOf(added)];
      });
      return [place(textOf(start), ...edits), textOf(now)];
    });
  });

  it('are traced as applied after, and as undone before', () => {
    const property = fc.property(lines(0, 12), lines(0, 12), (a, b) => {
      const [before, after] = [a.join('\n'), b.join('\n')];
      fc.pre(before !== after);
      const trace = traceChange(before, after);
      assert.deepEqual([stateOfChange(before, trace), stateOfChange(after, trace)], ['undone', 'applied']);
    });
    fc.assert(property, { seed: 4, numRuns: RUNS });
  });

  it('have differences that lead from the old lines to the new', () => {
    const property = fc.property(lines(0, 12), lines(0, 12), (before, after) => {
      const rebuilt = diffLines(before, after).reduceRight(
        (some, d) => some.toSpliced(d.oldStart, d.oldEnd - d.oldStart, ...after.slice(d.newStart, d.newEnd)),
        before,
      );
      assert.deepEqual(rebuilt, after);
    });
    fc.assert(property, { seed: 5, numRuns: RUNS });
  });
});
