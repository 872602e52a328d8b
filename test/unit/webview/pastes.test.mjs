import assert from 'node:assert/strict';
import fc from 'fast-check';
import { splitAtPastes } from '../../../src/webview/markdown/pastes.ts';

const repeat = (count, line) => Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('');
const pastesIn = (text) =>
  splitAtPastes(text).flatMap(({ text, pastedLines }) => (pastedLines ? [text] : []));

describe('finding logs and code in a message', () => {
  const PASTES = {
    'a log with times': repeat(50, (n) => `2026-01-05 10:00:${10 + n} Worker started.`),
    'a log with levels': repeat(50, () => 'WARN The pool is empty.'),
    'a log in sentences': repeat(50, (n) => `Downloading package number ${n}.`),
    'a diff': repeat(50, (n) => `${n % 2 ? '-' : '+'} return total`),
    'a build log': repeat(20, (n) => `Compiling crate v0.${n}.0`),
    'a stack trace': `TypeError: a.b is undefined (main.js:1)\n${repeat(14, (n) => `    at run (a.js:${n}:3)`)}`,
    'code with blank lines': repeat(6, (n) => `function f${n}() {\n  return 1;\n}\n`).slice(0, -1),
    'a short fence': '```\nplain words\n```\n',
  };
  for (const [name, paste] of Object.entries(PASTES)) {
    it(`sets ${name} apart from the words around it`, () => {
      assert.deepEqual(pastesIn(`why does this fail\n${paste}Is it line 3?`), [paste]);
      assert.deepEqual(pastesIn(`Since v2:\n\n${paste}\nsee line 3\n\n${paste}`), [paste, paste]);
    });
  }

  it('keeps a paragraph between two logs in view', () => {
    const log = PASTES['a build log'];
    for (const words of ['\nThat was before.\nThis is after.\n\n', repeat(6, () => 'and more words')])
      assert.deepEqual(pastesIn(log + words + log), [log, log]);
  });

  const PROSE = {
    sentences: repeat(30, (n) => `This is sentence ${n} of my question.`),
    'a list': repeat(30, (n) => `${n}. change step_${n}`),
    'a long list': repeat(50, () => '- change this step'),
    'wrapped prose': repeat(30, () => 'and the words go on from one line to the'),
    'a few lines of a log': repeat(4, (n) => `ERROR ${n}`),
  };
  for (const [name, text] of Object.entries(PROSE))
    it(`leaves ${name} as prose`, () => assert.deepEqual(splitAtPastes(text), [{ text }]));

  it('keeps every character, in order', () => {
    const piece = fc.constantFrom('\n', '\r\n', '```\n', '~~~', 'Why?', 'a = 1;\n'.repeat(7), ' ', 'words');
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
        const passages = splitAtPastes(pieces.join(''));
        assert.equal(passages.map(({ text }) => text).join(''), pieces.join(''));
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
