import assert from 'node:assert/strict';
import fc from 'fast-check';
import { apply, propose } from './placing.mjs';

const check = (name, last = '    return False') => `def ${name}(x):\n    log(x)\n${last}\n\n`;
const NESTED = 'def outer(x):\n    if x:\n        return False\n\n';

describe('Apply, after the user has changed the file', () => {
  for (const [what, before, edit, now] of [
    [
      'the line, and a twin with less indentation remains',
      NESTED + check('b'),
      ['        return False', '        return None'],
      NESTED.replace('False', 'True') + check('b'),
    ],
    ['a value so that the old one is its start', 'DELAY = 1\n', ['DELAY = 1', 'DELAY = 5'], 'DELAY = 1.5\n'],
    ['the rest of the line', 'f(a, b)\n', ['a, ', ''], 'g(a, b)\n'],
    [
      "it by deleting the function, whose neighbour's last line is the same",
      check('a') + check('b') + check('c'),
      [check('b'), check('b', '    return True')],
      check('a') + check('c'),
    ],
    [
      'the line, and written the old one elsewhere',
      `${check('a')}def b():\n    pass\n`,
      ['return False', 'return True'],
      `${check('a', '    return 0')}def b():\n    return False\n`,
    ],
    ['it by making the insertion', 'a\nb\n', ['a\n', 'a\nnew\n'], 'a\nnew\nb\n'],
  ]) {
    it(`refuses when they changed ${what}`, () => {
      assert.equal(apply(now, propose(before, edit)).reason, 'outdated');
    });
  }

  it('follows the place when lines come above it, below it or next to it', () => {
    const proposals = propose(check('a'), ['log(x)', 'trace(x)']);
    for (const change of [
      (text) => `# Title\n${text}`,
      (text) => text + check('b'),
      (text) => text.replace('def a', 'def z'),
    ]) {
      const now = change(check('a')).replace(/(def b.*\n).*\n/, '$1');
      assert.equal(apply(now, proposals), now.replace('log(x)', 'trace(x)'));
    }
  });

  it('places a proposal of Cairn 0.1 only where it quotes whole lines exactly', () => {
    const old = (oldText, newText) => [{ path: 'a.py', replacements: [{ oldText, newText }] }];
    assert.equal(apply('a\nDELAY = 1\n', old('DELAY = 1', 'DELAY = 5')), 'a\nDELAY = 5\n');
    assert.equal(apply('a\nDELAY = 1.5\n', old('DELAY = 1', 'DELAY = 5')).reason, 'outdated');
    assert.equal(apply(undefined, old('', 'new\n')), 'new\n');
  });

  it('gives the proposed change at the proposed place, or no change, whatever they did', () => {
    const body = fc.array(
      fc.constantFrom('    return False', '        return False', '    n = 1', '    n = 1.5', ''),
      { minLength: 1, maxLength: 5 },
    );
    const step = fc.record({
      how: fc.constantFrom('insert', 'delete', 'append', 'indent', 'move'),
      at: fc.nat(),
      to: fc.nat(),
      lines: body,
    });
    const textOf = (lines) => lines.map(({ text }) => `${text}\n`).join('');
    let [runs, applied] = [0, 0];
    const property = fc.property(
      fc.array(body, { minLength: 3, maxLength: 8 }),
      fc.nat(),
      fc.array(step, { maxLength: 3 }),
      (bodies, chosen, steps) => {
        // Each line is an object, so that the test knows the place wherever it goes.
        const functions = bodies.map((texts, at) =>
          [`def f${at}():`, ...texts, `# end ${at}`].map((text) => ({ text })),
        );
        const own = functions[chosen % functions.length];
        const target = own[1 + (chosen % (own.length - 2))];
        const withChange = (lines) =>
          textOf(lines.map((line) => (line === target ? { text: '    changed()' } : line)));
        const proposals = propose(textOf(functions.flat()), [textOf(own), withChange(own)]);
        const original = target.text;
        for (const { how, at, to, lines } of steps) {
          const some = functions[at % functions.length];
          const line = some[to % some.length] ?? {};
          if (how === 'move')
            functions.splice(to % functions.length, 0, ...functions.splice(at % functions.length, 1));
          else if (how === 'insert')
            some.splice(to % (some.length + 1), 0, ...lines.map((text) => ({ text: `${text} # new` })));
          else if (how === 'delete') some.splice(to % (some.length + 1), lines.length);
          else line.text = how === 'append' ? `${line.text}5` : `  ${line.text}`;
        }
        const result = apply(textOf(functions.flat()), proposals);
        runs++;
        if (result.reason) return;
        applied++;
        assert.ok(functions.flat().includes(target) && target.text === original);
        assert.equal(result, withChange(functions.flat()));
      },
    );
    fc.assert(property, { seed: 6, numRuns: 3000 });
    assert.ok(applied > runs / 2, `Only ${applied} of ${runs} were applied.`);
  });
});
