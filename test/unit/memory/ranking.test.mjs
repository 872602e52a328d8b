import assert from 'node:assert/strict';
import { partsOf } from '../../../src/core/conversation/exchange.ts';
import { matchesWell, rank } from '../../../src/history/recall/rank.ts';
import { searched } from '../../bench/memory/recall.mjs';
import { History } from '../../support/history.mjs';
import { addFiller } from './trimming.mjs';

let count = 0;
const sourceOf = ({ conversation }) => ({ conversation, ...searched(conversation, `c${++count}`) });
const ranked = (sources, ...phrasings) => rank(sources, phrasings);

/** Each text is a message, with filler between them. */
function saying(texts, options) {
  const history = new History(options);
  texts.forEach((text, place) => {
    history.exchange(text);
    addFiller(history, 4, place);
  });
  return sourceOf(history);
}

function found(sources, query) {
  return ranked(sources, query).map(({ conversation, message, part, start, end }) =>
    partsOf(sources.find(({ name }) => name === conversation).conversation.exchange(message))[
      part
    ].text.slice(start, end),
  );
}

describe("recall's index", () => {
  const SPELLINGS = [
    ['Meet at the Café Zoë.', 'ZOE cafe'],
    ['Meet at the cafe.', 'cafe\u0301'],
    ['Die Straße ist gesperrt.', 'STRASSE'],
    ['Die Datenbanken stehen im Keller.', 'Datenbank'],
    ['Ο δρόμος είναι κλειστός.', 'ΔΡΟΜΟΣ'],
    ['サーバーは大阪にあります。', 'ｻｰﾊﾞｰ'],
    ['我们用Redis存会话。', 'ｒｅｄｉｓ'],
    ['我的猫叫小白。', '猫'],
    ['데이터베이스는 서울에 있습니다.', '서울'],
    ['We build with make.', 'make'],
  ];
  for (const [text, query] of SPELLINGS) {
    it(`finds "${text}" by "${query}"`, () => {
      const history = new History();
      for (const [each] of SPELLINGS.filter(([other]) => !other.includes('Meet') && other !== text))
        history.exchange(each);
      history.exchange(text);
      history.exchange('Something else.');
      assert.equal(found([sourceOf(history)], query)[0], text);
    });
  }

  it('tells a word from its characters in another order', () => {
    assert.equal(found([saying(['他在上海。', '他在海上。'])], '上海')[0], '他在上海。');
  });

  it('loses no sentence of an attachment that fills several segments', () => {
    const sentences = Array.from({ length: 30_000 }, (_, place) => `Crate k${place} is in the hold.`);
    const history = new History();
    history.exchange('See this.', 'Seen.', {
      attachments: [{ kind: 'text', name: 'log', text: sentences.join(' ') }],
    });
    const sources = [sourceOf(history)];
    assert.ok(sources[0].index.segments.length > 2);
    const places = [...Array(600).keys(), ...Array.from({ length: 300 }, (_, step) => 29_999 - step * 97)];
    for (const place of places)
      assert.ok(found(sources, `k${place}`)[0].includes(sentences[place]), `${place}`);
  });
});

describe('ranking over several conversations', () => {
  it('puts the newer of equal passages first, wherever its conversation is in the list', () => {
    const older = saying(['The walrus weighs 900 kg.'], { startAt: 1000 });
    const newer = saying(['The walrus weighs 950 kg.'], { startAt: 9_000_000 });
    for (const sources of [
      [older, newer],
      [newer, older],
    ])
      assert.deepEqual(found(sources, 'walrus').slice(0, 2), [
        'The walrus weighs 950 kg.',
        'The walrus weighs 900 kg.',
      ]);
  });

  it('judges how rare a word is over all conversations', () => {
    const own = saying(['We saw a heron.', 'We saw a walrus.']);
    const other = saying(['One walrus.', 'Two walrus.', 'Three walrus.']);
    assert.equal(found([own], 'heron walrus')[0], 'We saw a walrus.');
    assert.equal(found([own, other], 'heron walrus')[0], 'We saw a heron.');
  });

  it('gives a repeated passage once, so that it crowds nothing out', () => {
    const history = new History();
    history.exchange('The walrus is called Otto.');
    for (let turn = 0; turn < 500; turn++) history.exchange('Remember to feed the walrus today.');
    assert.deepEqual(found([sourceOf(history)], 'walrus').slice(0, 2), [
      'Remember to feed the walrus today.',
      'The walrus is called Otto.',
    ]);
  });

  it('ranks what a tool printed below what was said', () => {
    const history = new History();
    history.exchange('Which animal?', 'The walrus is called Otto, and he lives in the pool with the others.');
    const message = history.ask('Read it.');
    const reply = history.answer(message, [{ type: 'tool_use', id: 't', name: 'read_file', input: {} }]);
    history.add({ type: 'tool-results', message, reply, results: [{ call: 't', text: 'walrus = 1' }] });
    assert.match(found([sourceOf(history)], 'walrus')[0], /called Otto/);
  });
});

describe('a passage that matches well', () => {
  const sources = [
    saying([
      'The staging database listens on port 6543.',
      'Good morning! Thanks, that works. What do you think?',
      'The box in the cupboard is called marmot.',
      '数据库的备份放在上海机房。',
    ]),
  ];
  const isAdded = (message) => ranked(sources, message).some(matchesWell);

  for (const message of [
    'Which port does the staging database use?',
    'What was marmot again?',
    '数据库的备份放在哪里？',
  ])
    it(`is found for "${message}"`, () => assert.ok(isAdded(message)));

  for (const message of [
    'Good morning!',
    'Thanks, that works.',
    'What do you think?',
    'Is it?',
    'Which port wine goes with stilton?',
    '上海明天天气怎么样？',
  ])
    it(`is not found for "${message}"`, () => assert.ok(!isAdded(message)));
});
