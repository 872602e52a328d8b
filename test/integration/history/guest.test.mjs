import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { Indexes } from '../../../src/history/index/indexes.ts';
import { Journals } from '../../../src/history/journals.ts';
import { fillerChat } from '../../bench/memory/planted.mjs';
import { History } from '../../support/history.mjs';
import { useHistoryFolder } from '../../support/history-folder.mjs';

const DECISIONS = [
  'We decided on Redis for the Größen cache, with three retries.',
  'Actually, switch the Größen cache from Redis to Memcached instead.',
  '缓存的上限是750。',
];

describe("a guest's view of the history", () => {
  const place = useHistoryFolder();
  const ask = (view, query) => view('rank', { query, others: { allBut: [] } });
  const chats = DECISIONS.map((decision, seed) => [...fillerChat(seed, 20), [decision, 'Noted.']]);

  beforeEach(() => {
    chats.forEach((pairs, number) => {
      const history = new History({ idPrefix: `c${number}-`, startAt: Date.UTC(2026, 0, number + 1) });
      for (const pair of pairs) history.exchange(...pair);
      place.write(`c${number}`, history);
    });
  });

  it('ranks as a window does, from the saved indexes', async () => {
    const [window, guest] = [place.open(), place.open({ isGuest: true })];
    const word = fc.constantFrom('|', ...new Set(chats.flat(2).join(' ').split(' ')));
    const query = fc.array(word, { minLength: 1, maxLength: 6 }).map((words) => words.join(' '));
    await fc.assert(
      fc.asyncProperty(query, async (text) => {
        const expected = await ask(window, text);
        assert.deepEqual(await ask(guest, text), expected);
      }),
      { seed: 7, numRuns: 60, examples: [['retry'], ['上限'], ['größe']] },
    );
  });

  it('follows a decision with its reversal, which shares no word with the query', async () => {
    await ask(place.open(), 'retry');
    const { passages } = await ask(place.open({ isGuest: true }), 'three retries');
    assert.deepEqual(
      passages.slice(0, 2).map(({ conversation, turn }) => `${conversation}:${turn}`),
      ['c0:21', 'c1:21'],
    );
  });

  describe('of one index', () => {
    const wordsOf = (index) => index.segments.flatMap(({ words }) => words.trim().split('\n'));
    const reader = () => {
      const indexes = new Indexes(place.folder, new Journals(place.folder), true);
      return async () => (await indexes.of(['c1'], async () => {}, ['memc'])).indexes[0];
    };

    it('has other words for a second search, even if the journal has grown meanwhile', async () => {
      await ask(place.open(), 'retry');
      const { withWords } = await reader()();
      fs.appendFileSync(path.join(place.folder, 'c1.jsonl'), '\n');
      assert.deepEqual(wordsOf(withWords(['redis'])), ['redis']);
    });

    it('is whole only until a window has saved it', async () => {
      const read = reader();
      assert.ok(wordsOf((await read()).index).includes('redis'));
      await ask(place.open(), 'retry');
      assert.deepEqual(wordsOf((await read()).index), ['memcached']);
    });
  });

  it('answers twice without saved indexes, and saves none', async () => {
    const guest = place.open({ isGuest: true });
    assert.equal((await ask(guest, 'Memcached')).passages[0].conversation, 'c1');
    assert.equal((await ask(guest, '上限')).passages[0].conversation, 'c2');
    assert.deepEqual(fs.readdirSync(place.folder).sort(), ['c0.jsonl', 'c1.jsonl', 'c2.jsonl']);
  });
});
