import assert from 'node:assert/strict';
import fc from 'fast-check';
import { condense } from '../../../src/core/terminal/condense.ts';

const WORDS = 'parses keeps drops empty nested arrays objects keys values depth limit encodes dates'.split(
  ' ',
);
const nameOf = (at) => [1, 13, 169].map((step) => WORDS[Math.floor(at / step) % WORDS.length]).join(' ');
const FORMS = {
  TAP: (at, fails) =>
    fails ? `not ok ${at} ${nameOf(at)}\n  ---\n    expected: marker${at}\n  ...` : `ok ${at} ${nameOf(at)}`,
  'a verdict at the end': (at, fails) =>
    `test ${nameOf(at).replaceAll(' ', '_')}${fails ? `_marker${at}` : ''} ... ${fails ? 'FAILED' : 'ok'}`,
  'two lines a test': (at, fails) =>
    `=== RUN   Test${at}\n${fails ? `    a_test.go:${at}: marker${at}\n--- FAIL` : '--- PASS'}: Test${at} (0.0${at % 7}s)`,
  'no English': (at, fails) => (fails ? `✗ ${nameOf(at)} marker${at}` : `✓ ${nameOf(at)}`),
};

describe('a long output', () => {
  for (const [name, form] of Object.entries(FORMS))
    it(`keeps its failures and its end: ${name}`, () => {
      const lines = Array.from({ length: 946 }, (_, at) => form(at, at >= 300 && at <= 304));
      const kept = condense(`${lines.join('\n')}\n# fail 5`, 4000);
      assert.deepEqual(
        kept.match(/marker\d+/g),
        [300, 301, 302, 303, 304].map((at) => `marker${at}`),
      );
      assert.match(kept, /\[\d+ lines left out\][^]*# fail 5$/);
    });

  it('fits any size, in whole characters', () => {
    const line = fc.oneof(fc.constant('ok 1'), fc.string({ unit: 'grapheme', maxLength: 400, size: 'max' }));
    const fits = (lines, size) => {
      const kept = condense(lines.join('\n'), size);
      assert.ok(Buffer.byteLength(kept) <= size && kept.isWellFormed());
    };
    fc.assert(fc.property(fc.array(line, { maxLength: 60, size: 'max' }), fc.nat(3000), fits), {
      seed: 3,
      numRuns: 60,
    });
  });
});
