import assert from 'node:assert/strict';
import fc from 'fast-check';
import { replyText, tagsOf } from '../../../src/core/conversation/exchange.ts';
import { splitTags, TAG_INSTRUCTION, TagFilter } from '../../../src/core/conversation/tags.ts';
import { History } from '../../support/history.mjs';

const DONE = '<cairn>done: it parses</cairn>';

/** The reply, what is shown of it (null: all), and the tags that count. */
const CASES = {
  'a tag on the last line': [`Good.\n\n${DONE}\n`, 'Good.', ['done: it parses']],
  'several tags': [`Good.\n<cairn>title: CSV</cairn>\n\n${DONE}`, 'Good.', ['title: CSV', 'done: it parses']],
  'a tag after text on its line': [`Good. ${DONE}`, 'Good.', ['done: it parses']],
  'Windows line ends': [`Good.\r\n${DONE}\r\n`, 'Good.', ['done: it parses']],
  'loose spelling': ['Gut.\n<Cairn> Title： a <b>\t`c` </Cairn>', 'Gut.', ['title: a <b> `c`']],
  'a tag after a code block': ['```js\na < b\n```\n' + DONE, '```js\na < b\n```', ['done: it parses']],
  'a tag that text follows': [`${DONE}\nGood.`, 'Good.', []],
  'an unknown tag': ['Good.\n<cairn>run: rm -rf</cairn>', 'Good.', []],
  'a tag with no kind or no words': [
    'Good.\n<cairn>done</cairn><cairn></cairn><cairn>title: </cairn>',
    'Good.',
    [],
  ],
  'a tag that is never closed': ['Good.\n<cairn>done: it parses\nMore.', 'Good.\n\nMore.', []],
  'a tag that is spread over lines': ['Good.\n<cairn>\ndone: it parses\n</cairn>', 'Good.', []],
  'a tag whose words go on in the next line': [
    'Good.\n<cairn>done: it\nparses</cairn>\n<cairn>title: CSV</cairn>',
    'Good.',
    ['title: CSV'],
  ],
  'a tag that is too long': [
    `Good.\n<cairn>done: ${'x'.repeat(9000)}</cairn>`,
    'Good.',
    [`done: ${'x'.repeat(99)}…`],
  ],
  'a tag in a code block': ['````\n```\n' + DONE + '\n````', null, []],
  'a tag in a block that is never closed': ['- ~~~\n  ' + DONE, null, []],
  'a tag in inline code': ['Write `' + DONE + '`', null, []],
  'a tag in indented code': [`Like this:\n\n    ${DONE}`, null, []],
  'a word straight after the opener': [
    `Use the <cairn>element here. ${DONE}`,
    'Use the <cairn>element here.',
    ['done: it parses'],
  ],
  'prose about the element': ['The <cairn> element, or <cairns>, and a <', null, []],
};

const prose = fc.constantFrom(
  'Text. ',
  'Größe 🚀 ',
  'a < b ',
  '`x` ',
  '<div>',
  '\n',
  '\n\n',
  '\n```\ncode\n```\n',
  '中文',
);
const tag = fc
  .constantFrom('title: §ü🚀', 'done: §`a`§', 'stuck: § < §', 'topic:§', 'other: §')
  .map((each) => `<cairn>${each}</cairn>`);

describe("the model's tags", () => {
  for (const [name, [reply, shown, tags]] of Object.entries(CASES)) {
    it(`reads ${name}`, () => {
      const split = splitTags(reply);
      assert.deepEqual(
        [split.shown, split.tags.map(({ kind, words }) => `${kind}: ${words}`)],
        [shown ?? reply, tags],
      );
    });
  }

  it('shows no part of a tag, at whichever byte the reply is split or stopped', () => {
    const check = (body, tags) => {
      const text = `Start ${body.join('')}`;
      const bytes = Buffer.from(`${text}\n${tags.join('\n')}`);
      for (let cut = 0; cut <= bytes.length; cut++) {
        const decoder = new TextDecoder();
        const head = decoder.decode(bytes.subarray(0, cut), { stream: true });
        const filter = new TagFilter();
        const early = filter.push(head);
        const whole = early + filter.push(decoder.decode(bytes.subarray(cut))) + filter.end(true);
        assert.equal(whole.trimEnd(), text.trimEnd());
        for (const shown of [early, splitTags(head, false).shown])
          assert.ok(text.startsWith(shown.trimEnd()), shown);
      }
    };
    fc.assert(
      fc.property(fc.array(prose, { maxLength: 8 }), fc.array(tag, { minLength: 1, maxLength: 3 }), check),
      { seed: 1 },
    );
  });

  it('shows the same, however any text arrives', () => {
    const piece = fc.oneof(
      prose,
      tag,
      fc.constantFrom('`', '``', '```', '<', '<cairn>', '</cairn>', '    ', 'done:'),
    );
    const shownOf = (pieces) => {
      const filter = new TagFilter();
      return [pieces.map((each) => filter.push(each)).join('') + filter.end(true), filter.tags];
    };
    const check = (pieces) => assert.deepEqual(shownOf([...pieces.join('')]), shownOf([pieces.join('')]));
    fc.assert(fc.property(fc.array(piece, { maxLength: 12, size: 'max' }), check), {
      seed: 1,
      numRuns: 3000,
    });
  });

  it('finds a tag that spans two text blocks, and none in a stopped reply', () => {
    const history = new History();
    history.exchange(
      'One',
      ['Good.\n<cai', 'rn>done: it parses</cairn>'].map((text) => ({ type: 'text', text })),
    );
    history.answer(history.ask('Two'), `Good.\n${DONE}\n<c`, { outcome: { kind: 'stopped' } });
    const read = history.conversation.exchanges.map((each) => [replyText(each), tagsOf(each).length]);
    assert.deepEqual(read, [
      ['Good.', 1],
      ['Good.', 0],
    ]);
  });

  it('keeps prose after an opener in a reply that was stopped', () =>
    assert.equal(splitTags('Use the <cairn>element he', false).shown, 'Use the <cairn>element he'));

  it('asks for them in under 150 words', () => assert.ok(TAG_INSTRUCTION.split(/\s+/).length < 150));
});
