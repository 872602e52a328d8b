import assert from 'node:assert/strict';
import fc from 'fast-check';
import { cleanOutput, OutputTail } from '../../../src/core/terminal/output.ts';

const CASES = [
  ['colours', '\x1b[1;38;5;196mFAIL\x1b[0m\ta\x1b(B\r\nb\r\n', 'FAIL\ta\nb'],
  ['marks of shell integration and titles', '\x1b]633;C\x07a\x1b]0;title\x1b\\b', 'ab'],
  ['the address of a link', '\x1b]8;;file:///a\x1b\\name\x1b]8;;\x1b\\', 'name'],
  ['an image', `a\x1bPq${'#0;2'.repeat(200)}\x1b\\b`, 'ab'],
  ['a title that never ends', 'a\x1b]0;title\nb', 'a\nb'],
  ['progress that is overwritten', ' 10%\r 50%\r100%\r\ndone', '100%\ndone'],
  ['progress that is erased', 'downloading\r\x1b[Kok\nwaiting\x1b[2K\x1b[1Gno', 'ok\nno'],
  ['progress of several lines', 'top\na 1\nb 1\n\x1b[2A\x1b[Ja 2\n', 'top\na 2'],
  ['backspaces and bells', '\bab\b\bxy|\b/\b \x07\0', 'xy'],
  ['moves of the cursor', '\x1b[?25la\x1b[3Cb\x1b[5;1Hc', 'a   b\nc'],
];

function tailOf(maxLength, chunks) {
  const tail = new OutputTail(maxLength);
  for (const chunk of chunks) tail.write(chunk);
  return tail.read();
}

describe('terminal output', () => {
  for (const [what, raw, expected] of CASES) {
    it(`is cleaned of ${what}, whole or letter by letter`, () => {
      assert.equal(cleanOutput(raw), expected);
      assert.deepEqual(tailOf(100, raw), { text: expected, isCut: false });
    });
  }

  it('keeps whole lines from the end of a long output', () => {
    const lines = Array.from({ length: 5000 }, (_, index) => `line ${index}\r\n`);
    assert.deepEqual(tailOf(25, lines), { text: 'line 4998\nline 4999', isCut: true });
  });

  it('keeps the end of one long line, with whole characters', () => {
    assert.deepEqual(tailOf(6, [...Array(500).fill('😀'), '!']), { text: '😀😀!', isCut: true });
  });

  it('does not let a progress bar push out an error', () => {
    assert.deepEqual(tailOf(30, ['error\n', ...Array(5000).fill('\r[==>  ]')]), {
      text: 'error\n[==>  ]',
      isCut: false,
    });
  });

  it('holds little, whatever is written', () => {
    for (const piece of ['text ', 'a\n', '\n', '\x1b[999999999Cx', '\x1b]0;endless', '\x1b[1;1;1']) {
      const tail = new OutputTail(1000);
      for (let count = 0; count < 5000; count++) tail.write(piece);
      assert.ok(JSON.stringify(tail).length < 12_000, JSON.stringify(piece));
    }
  });

  it('has no control character, and is the same wherever the chunks end', () => {
    const piece = fc.constantFrom(...'ab \n\r\b\x07\x1b[]\\;1mKAP\x9b\x9c', '\x1b[', '\x1b]');
    const property = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (chunks) => {
      const text = cleanOutput(chunks.join(''));
      assert.doesNotMatch(text.replaceAll('\n', ''), /\p{Cc}/u);
      assert.equal(tailOf(Infinity, chunks).text, text);
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
