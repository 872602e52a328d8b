import assert from 'node:assert/strict';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { buildIndex } from '../../../src/core/recall/indexing.ts';
import { chooseRecalled, search } from '../../../src/core/recall/recall.ts';
import { quotesText } from '../../../src/core/recall/render.ts';
import { runAtOnce } from '../../../src/core/recall/steps.ts';
import { fillerChat } from '../../bench/memory/planted.mjs';
import { recalledText } from '../../bench/memory/recall.mjs';
import { History } from '../../support/history.mjs';
import { addFiller, recordTrim } from './trimming.mjs';

describe('an index that is built on an earlier one', () => {
  /** Its attachment is so long that a segment ends within it. */
  function longHistory() {
    const history = new History();
    addFiller(history, 450);
    const text = fillerChat(2, 500).flat().join('\nYes.\n');
    history.exchange('See this.', 'Seen.', { attachments: [{ kind: 'text', name: 'log.txt', text }] });
    addFiller(history, 40, 3);
    return history;
  }

  it('is the same as a new one wherever the change is, and keeps the segments before it', () => {
    const { exchanges } = longHistory().conversation;
    const index = runAtOnce(buildIndex(exchanges));
    const kept = [0, 449, 450, 451, exchanges.length].map((unchanged) => {
      const changed = [...exchanges.toSpliced(unchanged, 1), exchanges[0]];
      const built = runAtOnce(buildIndex(changed, { index, unchanged }));
      assert.deepEqual(built, runAtOnce(buildIndex(changed)));
      return built.segments.filter((segment) => index.segments.includes(segment)).length;
    });
    assert.deepEqual([kept[0], kept.at(-1)], [0, index.segments.length - 1]);
    assert.ok(kept[3] > kept[2]);
  });

  it('follows later trims, leaving out, and a cut that moves back', () => {
    const history = longHistory();
    const found = () => recalledText(history.conversation, 'walrus').match(/walrus \w+/g);
    const first = history.exchange('The walrus sleeps.');
    recordTrim(history);
    assert.deepEqual(found(), ['walrus sleeps']);
    history.exchange('The walrus wakes.');
    recordTrim(history);
    assert.deepEqual(found(), ['walrus sleeps', 'walrus wakes']);
    recordTrim(history, first);
    assert.deepEqual(found(), ['walrus sleeps']);
    history.add({ type: 'leave-out', message: first, on: true });
    assert.equal(found(), null);
  });
});

describe("a fork's trimmed copy of a passage", () => {
  it('is recalled even when the original, with its later turns, ranks higher', () => {
    const history = new History();
    history.exchange(
      'The nightly job is called heron-sweep.',
      'Then heron-sweep is the nightly job to watch.',
    );
    const entries = [...history.entries];
    history.exchange('Its schedule is in the crontab.');
    const original = { index: runAtOnce(buildIndex(history.conversation.exchanges)), hidden: [] };
    recordTrim(history, entries[0].id);
    const fork = new Conversation([...entries, history.entries.at(-1)]);

    const matches = runAtOnce(search(fork, [original], 'nightly job schedule'));
    const quotes = chooseRecalled(fork, matches, 4000, { ids: ['original'], sources: new Map() });
    assert.match(quotesText(fork, quotes), /\[1 user\] The nightly job.*\n\[1 you\] Then heron-sweep/);
  });
});
