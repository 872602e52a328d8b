import assert from 'node:assert/strict';
import { partsOf } from '../../../src/core/conversation/exchange.ts';
import { buildIndex } from '../../../src/core/recall/indexing.ts';
import { bestSources, pack } from '../../../src/core/recall/pack.ts';
import { matchesWell, rank } from '../../../src/core/recall/rank.ts';
import { runAtOnce } from '../../../src/core/recall/steps.ts';
import { fillerChat } from '../../bench/memory/planted.mjs';
import { History } from '../../support/history.mjs';
import { addFiller } from './trimming.mjs';

const sourceOf = ({ conversation }) => ({
  conversation,
  index: runAtOnce(buildIndex(conversation.exchanges)),
});
const ranked = (sources, ...phrasings) => runAtOnce(rank(sources, phrasings));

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
  return ranked(sources, query).map(({ source, message, part, start, end }) =>
    partsOf(sources[source].conversation.exchange(message))[part].text.slice(start, end),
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

  it('holds only numbers and the ids of messages', () => {
    const { conversation, index } = saying(['The walrus is called Otto.']);
    const leaves = (value) => (typeof value === 'object' ? Object.values(value).flatMap(leaves) : [value]);
    assert.deepEqual(
      leaves(index).filter((leaf) => typeof leaf !== 'number'),
      conversation.exchanges.map(({ id }) => id),
    );
  });

  it('pauses within a huge text that has no words', () => {
    const history = new History();
    history.exchange('\n'.repeat(1_000_000));
    assert.ok([...buildIndex(history.conversation.exchanges)].length > 80);
  });

  it('pauses within one huge attachment, and loses no sentence of it', () => {
    const sentences = Array.from({ length: 30_000 }, (_, place) => `Crate k${place} is in the hold.`);
    const history = new History();
    history.exchange('See this.', 'Seen.', {
      attachments: [{ kind: 'text', name: 'log', text: sentences.join(' ') }],
    });
    assert.ok([...buildIndex(history.conversation.exchanges)].length > 80);
    const sources = [sourceOf(history)];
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

  it('ranks the turns up to a limit as if there were no later ones', () => {
    const pairs = fillerChat(1, 700);
    const [whole, start] = [pairs, pairs.slice(0, 30)].map((some) => {
      const history = new History();
      for (const pair of some) history.exchange(...pair);
      return sourceOf(history);
    });
    const matches = ranked([{ ...whole, lastTurn: 30 }], 'slow parser');
    assert.ok(matches.length > 10);
    assert.deepEqual(matches, ranked([start], 'slow parser'));
    assert.deepEqual(ranked([{ ...whole, lastTurn: 0 }], 'slow parser'), []);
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

  it('packs from the loaded sources only, and keeps apart those whose ids are the same', () => {
    const sources = ['Otto', 'Olga', 'Omar'].map((name) => saying([`The walrus is called ${name}.`]));
    const matches = ranked(sources, 'walrus');
    const loaded = bestSources(matches, 2);
    const quotes = pack(matches, {
      exchangeOf: ({ source, message }) =>
        loaded.includes(source) ? sources[source].conversation.exchange(message) : undefined,
      render: (chosen) => 'x'.repeat(100 * chosen.length),
      roomBytes: 4000,
    });
    assert.deepEqual(
      quotes.filter(({ quote }) => quote.message === 'e1' && quote.part === 0).map(({ source }) => source),
      [2, 1],
    );
    assert.ok(quotes.every(({ source }) => source !== 0));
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
