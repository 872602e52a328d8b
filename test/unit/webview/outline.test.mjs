import assert from 'node:assert/strict';
import fc from 'fast-check';
import { advance, emptyOutline, needsSecondReading } from '../../../src/webview/markdown/outline.ts';
import { parser } from '../../../src/webview/markdown/parser.ts';

const LINES = [
  ...['', '', '', 'plain words', '  indented', '    code', '\tcode', '**bold** 🚀', '<div>'],
  ...[
    '$$',
    '$$x^2',
    '\\begin{align}',
    '\\end{align}',
    '| $|x|$ | b<br>c | d |',
    '\\[',
    '\\]',
    '- [x] done',
    '> [!NOTE]',
    '| a | b |\n|---|--:|\n| 1 | 2 |\n| 3 |\n4|5\n| 6 | 7 |',
  ],
  ...['# title', '#tag', '===', '---', '- - -', '-', '- item', '  - inner', '1. one', '2) two', '12'],
  ...[
    '> quote',
    '>',
    '> - item',
    '```',
    '```js',
    '````',
    '~~~',
    '  ```',
    '| a | b |',
    '|---|---|',
    'a|b',
    '-|-',
  ],
];

const markdown = fc
  .tuple(fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }), fc.constantFrom('\n', '\r\n'))
  .map(([lines, lineBreak]) => lines.join(lineBreak));

function read(text, from = emptyOutline()) {
  let outline = advance(from, text);
  while (outline.covered < text.length) outline = advance(outline, text);
  return outline;
}

function stream(text, chunkLength) {
  let outline = emptyOutline();
  for (let end = chunkLength; end < text.length; end += chunkLength)
    outline = read(text.slice(0, end), outline);
  return read(text, outline);
}

const tokensOf = ({ settled, open }) => [...settled, ...open].flatMap((block) => block.tokens);
const htmlOf = (outline) => parser.renderer.render(tokensOf(outline), parser.options, {});
const contentOf = (outline) =>
  tokensOf(outline)
    .map((token) => token.content)
    .join('');

describe('splitting Markdown into blocks', () => {
  it('gives what parsing the whole gives, wherever the chunks end', () => {
    fc.assert(
      fc.property(markdown, fc.integer({ min: 1, max: 12 }), (text, chunkLength) => {
        assert.equal(htmlOf(stream(text, chunkLength)), parser.render(text));
      }),
      { seed: 7, numRuns: 1500 },
    );
  });

  it('gives what parsing the whole gives for a text of many windows', () => {
    const pieces = fc.sample(markdown, { seed: 11, numRuns: 1200 });
    const text = pieces.join('\n\n');
    assert.ok(text.length > 100_000);
    assert.equal(htmlOf(read(text)), parser.render(text));
  });

  it('keeps settled blocks as they are, and parses only the last two again', () => {
    const before = read('one\n\ntwo\n\nthree\n\nfour');
    const after = read(`${before.text} and more`, before);
    assert.equal(after.settled, before.settled);
    assert.equal(after.text.slice(after.resumeAt), 'three\n\nfour and more');
  });

  it('starts again when the text is replaced', () => {
    assert.equal(htmlOf(read('new', read('one\n\ntwo\n\nthree'))), '<p>new</p>\n');
  });

  it('resolves a link whose definition comes much later', () => {
    const text = 'See [the guide][1].\n\na\n\nb\n\nc\n\n[1]: https://example.com/guide';
    const first = stream(text, 3);
    assert.ok(needsSecondReading(first));
    const second = read(text, emptyOutline(first.defined));
    assert.match(htmlOf(second), /<a href="https:\/\/example.com\/guide">the guide<\/a>/);
    assert.ok(!needsSecondReading(second));
  });

  it('keeps a very long code block whole, streamed or not', () => {
    const code = '\tline(); ```\n```\n'.repeat(8000);
    const text = `Intro\n\n\`\`\`\`js\n${code}\`\`\`\`\nAfter`;
    for (const outline of [read(text), stream(text, 5003)])
      assert.equal(htmlOf(outline), parser.render(text));
  });

  const rows = (count) =>
    Array.from({ length: count }, (_, n) => `| ${n} | **name** ${'x'.repeat(n % 50)} |\n`);
  const table = (count) => `Intro\n| n | name |\n|--:|---|\n${rows(count).join('')}`;

  it('keeps a table of many windows whole, streamed or not', () => {
    const text = `${table(2000)}\nBetween\n\n${table(800)}- after`;
    for (const outline of [read(text), stream(text, 997)]) assert.equal(htmlOf(outline), parser.render(text));
  });

  it('parses only the last rows of a growing table again', () => {
    const before = read(table(200));
    const after = read(`${before.text}| more`, before);
    const known = new Set(tokensOf(before));
    assert.equal(tokensOf(after).filter((token) => token.type === 'tr_open' && !known.has(token)).length, 3);
  });

  const HUGE = {
    'a table with a giant row': `| a |\n|---|\n${'| x |\n'.repeat(9)}| ${'x'.repeat(60_000)} |\n| x |`,
    'a formula that never closes': `$$\n${'x\n'.repeat(30_000)}`,
    'open formulas': '\\(x $x '.repeat(10_000).replaceAll('$x', '$ x'),
    'one line': 'x'.repeat(100_000),
    'one line of astral characters': `a${'🚀x'.repeat(40_000)}`,
    'one paragraph': 'x y\n'.repeat(30_000),
    'one list': '- x\n'.repeat(20_000),
    'one table': `| a |\n|---|\n${'| x |\n'.repeat(10_000)}`,
    'nested quotes': `${'> '.repeat(5000)}x\n\nx`,
    'nested lists': `${'- '.repeat(5000)}x\n\nx`,
    'blank lines': `x${'\n'.repeat(100_000)}x`,
    'open brackets': '[x'.repeat(30_000),
    'a fence with no line break': `~~~${'x'.repeat(50_000)}`,
  };
  for (const [name, text] of Object.entries(HUGE)) {
    it(`loses no text of ${name}`, () => {
      const outline = read(text);
      assert.equal(contentOf(outline).split('x').length, text.split('x').length);
      assert.ok(tokensOf(outline).every((token) => token.content.isWellFormed()));
    });
  }
});
