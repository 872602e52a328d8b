import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { History } from '../../support/history.mjs';

const viewer = new MarkdownIt({ html: true });
const formatTime = (at) => new Date(at).toISOString().slice(11, 19);
const exported = (records) => [...markdownExport(records, { formatTime })].join('');
const fencesIn = (markdown) =>
  viewer
    .parse(markdown, {})
    .filter(({ type }) => type === 'fence')
    .map(({ content }) => content);

function exportOf(question, answer) {
  const history = new History();
  history.exchange(question, answer);
  history.exchange('The last question', 'The last answer');
  return exported([{ id: 'c', entries: history.entries }]);
}

function assertContained(markdown) {
  const html = viewer.render(markdown);
  assert.match(
    html,
    /<h2>You · 09:00:05<\/h2>\n<p>The last question<\/p>\n<h2>Assistant[^\n]*\n<p>The last answer<\/p>\n$/,
  );
  assert.doesNotMatch(html, /<(?:!--|script|div|img)/);
}

const awkwardText = fc
  .array(
    fc.constantFrom(
      ...[
        '\n',
        '\n',
        '\n',
        '\n\n',
        '\r',
        ' ',
        '  ',
        '    ',
        '\t',
        '> ',
        '>',
        '- ',
        '2. ',
        '# ',
        '---',
        '|',
        '-|-',
      ],
      ...[
        '```',
        '```',
        '````',
        '~~~',
        '`',
        '\\',
        '<!--',
        '<script>',
        '<div>',
        '![a](b)',
        '[a](',
        ')',
        '&lt;',
        '*',
        'word',
      ],
    ),
    { maxLength: 30, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

describe('the Markdown export', () => {
  it('shows speakers, times, marks and markers', () => {
    const fixture = readFileSync(new URL('../../fixtures/v1/export.json', import.meta.url), 'utf8');
    const html = viewer.render(exported(JSON.parse(fixture).conversations));
    const expected = [
      '<h1>Slow menu</h1>',
      'Project instructions from AGENTS.md',
      '<h2>You · 09:00:03 · pinned',
      'Attached: <code>src/menu.ts:1-2</code> (cut), <code>profile.png</code>',
      '<h2>Assistant · 09:00:05 · claude-sonnet-5-6 · applied to src/menu.ts</h2>',
      '<summary>Thinking</summary>',
      '<summary>Tool: read_file</summary>',
      '2 items.sort();',
      'Sort the menu once',
      'left out</h2>',
      'Failed: Overloaded',
      '<hr>\n<p><em>Context trimmed from 1,540 to 700 tokens',
      '<summary>Tool: recall</summary>',
      'It sorts twice.',
      '<p>The second so</p>\n<p><em>The reply did not finish.',
      'Continued in a new conversation',
      'Handoff from an earlier conversation',
      'from an earlier conversation · pinned',
      'never sent</h2>\n<p>Answer in French.',
      'asked without history',
      'waiting, not sent</h2>\n<p>Now the prices.',
    ];
    let offset = 0;
    for (const text of expected) {
      offset = html.indexOf(text, offset);
      assert.ok(offset >= 0, `missing or out of order: ${text}`);
    }
    assert.doesNotMatch(html, /iVBOR|c2lnbmF0dXJl|Never mind/);
  });

  it('keeps all 300 exchanges whole around a trim, whose note stands apart', () => {
    const history = new History();
    for (let turn = 1; turn <= 300; turn++) {
      const through = history.exchange(`Question ${turn} in full.`, `Answer ${turn} in full.`);
      const quotes = [{ message: through, part: 1, start: 0, end: 10 }];
      if (turn === 200)
        history.add({ type: 'trim', through, quotes, cause: 'user', tokensBefore: 9, tokensAfter: 1 });
    }
    const html = viewer.render(exported([{ id: 'c', entries: history.entries }]));
    assert.equal(html.match(/<p>(Question|Answer) \d+ in full\.<\/p>/g).length, 600);
    assert.match(html.split('<hr>')[1], /first 200 exchanges.*<summary>The note.*Answer 200/s);
  });

  it('marks a stopped reply', () => {
    const history = new History();
    history.answer(history.ask('Go'), 'Half', { outcome: { kind: 'stopped' } });
    assert.match(exported([{ id: 'c', entries: history.entries }]), /Half\n\n\*Stopped\.\*/);
  });

  it('keeps a fence inside a longer fence as one code block', () => {
    assert.deepEqual(fencesIn(exportOf('Show it', '````md\n```js\nlet a;\n```\n````')), [
      '```js\nlet a;\n```\n',
    ]);
  });

  it('leaves ordinary Markdown in a reply as it is', () => {
    const reply =
      '**Use** `List<T>`:\n\n1. First\n   ```ts\n   let a: Set<T>;\n\n   ```\n2. See <https://example.com>\n\nOr:\n\n    <div>';
    assert.ok(exportOf('How?', reply).includes(reply));
  });

  it('closes a fence that a reply left open', () => {
    assert.deepEqual(fencesIn(exportOf('Go', 'Here:\n```js\nlet a')), ['let a\n']);
  });

  it("shows angle brackets, and keeps the user's words searchable", () => {
    const markdown = exportOf('Is List<Item> *slow*?', 'A Set<Item> is faster.');
    assert.ok(markdown.includes('\nIs List<Item> *slow*?\n'));
    assert.match(viewer.render(markdown), /Is List&lt;Item&gt; \*slow\*\?.*<p>A Set&lt;Item&gt; is faster/s);
  });

  it('shows any message of the user as typed', () => {
    const property = fc.property(awkwardText, (text) => {
      fc.pre(text !== '');
      const markdown = exportOf(text, 'Noted.');
      assertContained(markdown);
      const shown = viewer.render(markdown).split(/<h2>.*\n/)[1];
      const typed = viewer.utils.escapeHtml(text.replace(/\r$/, '').replace(/\r\n?/g, '\n'));
      assert.equal(
        shown
          .replaceAll('</p>\n<p>', '\n\n')
          .replace(/^<p>|<\/p>\n$|^<pre><code.*?>|\n<\/code><\/pre>\n$/g, ''),
        typed,
      );
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it('lets no reply, thinking or tool call reach into what follows', () => {
    const property = fc.property(awkwardText, awkwardText, (first, second) => {
      const blocks = [
        { type: 'thinking', thinking: first, signature: '' },
        { type: 'tool_use', id: 'a', name: second, input: { first } },
        { type: 'text', text: first },
        { type: 'text', text: second },
      ];
      assertContained(exportOf('Go', blocks));
    });
    fc.assert(property, {
      seed: 2,
      numRuns: 2000,
      examples: [
        ['', '```|\n---'],
        ['[a](\n```)<script>```', ''],
      ],
    });
  });
});
