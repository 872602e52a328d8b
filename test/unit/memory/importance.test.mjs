import assert from 'node:assert/strict';
import { splitPassages } from '../../../src/core/words/passages.ts';
import { textOf } from '../../../src/core/trim/importance/reading.ts';
import { KEEP_SCORE, scoreExchanges } from '../../../src/core/trim/importance/score.ts';
import { stem } from '../../../src/core/words/terms.ts';
import { wordsOf } from '../../../src/core/words/vocabulary.ts';
import { TUNING_STYLES } from '../../bench/memory/facts.mjs';
import { fillerChat, plant } from '../../bench/memory/planted.mjs';
import { countKept } from '../../bench/memory/policies.mjs';
import { History } from '../../support/history.mjs';
import { addFiller } from './trimming.mjs';

/** The scores of a sentence, oldest first, when these exchanges follow some filler. */
function scoresOf(sentence, exchanges) {
  const history = new History();
  addFiller(history, 10);
  for (const exchange of exchanges) history.exchange(...exchange);
  return scoreExchanges(history.conversation.exchanges)
    .filter(({ passage }) => textOf(passage) === sentence)
    .map(({ score }) => score)
    .reverse();
}

describe('passages', () => {
  it('are sentences, list items and lines of code', () => {
    const text = 'See a.ts, e.g. line 2.5. Why?\n\n1. First\n```js\nf(). g()\n```\n日本語。はい';
    assert.deepEqual(
      splitPassages(text).map(({ start, end, code }) => (code ? 'code: ' : '') + text.slice(start, end)),
      ['See a.ts, e.g. line 2.5.', 'Why?', 'First', 'code: f(). g()', '日本語。', 'はい'],
    );
  });

  it('never split a character', () => {
    const text = `a${'🚀'.repeat(1000)}`;
    const pieces = splitPassages(text).map(({ start, end }) => text.slice(start, end));
    assert.ok(pieces.length > 1 && pieces.every((piece) => piece.isWellFormed()));
    assert.equal(pieces.join(''), text);
  });
});

describe('words', () => {
  it('keep paths and contractions whole', () => {
    assert.deepEqual(wordsOf("Don't (re)load src/a.b-c.ts, café 東京."), [
      "Don't",
      're',
      'load',
      'src/a.b-c.ts',
      'café',
      '東',
      '京',
    ]);
  });

  it('stay apart when there are so many that hashes collide', () => {
    const words = Array.from({ length: 150_000 }, (_, index) =>
      (Math.imul(index, 2654435761) >>> 0).toString(36),
    );
    assert.equal(wordsOf(words.join(' ')).join(' '), words.join(' '));
  });
});

describe('stemming', () => {
  it('brings the forms of a word together', () => {
    const families = [
      'cache caches cached caching',
      'retry retries retried',
      'ship ships shipping',
      'deploy deployment',
    ];
    for (const family of families) assert.equal(new Set(family.split(' ').map(stem)).size, 1, family);
  });
});

describe('importance', () => {
  it('scores goals, rules, decisions and facts high, whoever said them', () => {
    const sentences = [
      'The goal is a faster checkout for returning buyers.',
      'Receipts must never show a full card number.',
      'We decided to drop the loyalty scheme.',
      'The warehouse is in Gdansk.',
      'Die Rechnungen liegen im Keller.',
    ];
    for (const sentence of sentences) {
      assert.ok(scoresOf(sentence, [[sentence]])[0] >= KEEP_SCORE, `user: ${sentence}`);
      assert.ok(scoresOf(sentence, [['Go on.', sentence]])[0] >= KEEP_SCORE, `assistant: ${sentence}`);
    }
  });

  it('scores small talk low', () => {
    for (const sentence of ['Thanks a lot!', 'Sounds good.', 'Let me know if that helps.']) {
      assert.ok(scoresOf(sentence, [[sentence]])[0] < 0.3, sentence);
    }
  });

  it('scores only the newest of repeats high', () => {
    const rule = 'Always answer in Welsh.';
    const [older, newer] = scoresOf(rule, [[rule], [rule]]);
    assert.ok(older < 0.3 && newer >= KEEP_SCORE);
  });

  it('lowers a value that was corrected, and no other', () => {
    const [old, other, correction] = [
      'The upload limit is 20 MB.',
      'The download limit is 90 MB.',
      'Actually, the upload limit is 35 MB.',
    ];
    const exchanges = [[old], [other], [correction]];
    assert.ok(scoresOf(old, exchanges)[0] < 0.3);
    assert.ok(scoresOf(other, exchanges)[0] >= KEEP_SCORE);
    assert.ok(scoresOf(correction, exchanges)[0] >= KEEP_SCORE);
  });

  it("reads all of the user's words however old, and the start of very old replies", () => {
    const padding = 'Go on. '.repeat(100);
    const [start, end] = ['The vault is in Oslo.', 'The key is in Bergen.'];
    const text = `${start} ${padding}${end}`;
    const exchanges = [
      [text, text],
      ['Go on.', ' '.repeat(5_000_000) + '.'],
    ];
    assert.deepEqual([scoresOf(start, exchanges).length, scoresOf(end, exchanges).length], [2, 1]);
  });

  it('keeps nine in ten planted facts at a quarter of the size', () => {
    const cases = Object.values(TUNING_STYLES).map((facts, seed) => plant(fillerChat(seed), facts, seed));
    const { kept, total } = countKept(cases, (sent) => (fact) => sent.includes(fact.text));
    assert.ok(kept.importance >= 0.9 * total && kept.importance >= 1.4 * kept.recent, JSON.stringify(kept));
  });
});
