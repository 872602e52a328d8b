import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { History } from '../../../src/history/history.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { chatScene, storedText } from '../../support/chat-scene.mjs';
import { withDiskFaults } from '../../support/disk-faults.mjs';
import { importFile } from '../../support/import-fuzz.mjs';
import { quickDisk } from '../../support/quick-disk.mjs';

const ACTIONS = [
  'send',
  'send',
  'send',
  'leaveOut',
  'pin',
  'fork',
  'handoff',
  'import',
  'open',
  'delete',
  'delete',
  'clear',
  'undo',
];
const step = fc.record({
  action: fc.constantFrom(...ACTIONS),
  window: fc.nat(1),
  which: fc.nat(20),
  /** The window is killed at this operation on the disk. */
  killAt: fc.oneof({ weight: 7, arbitrary: fc.constant(Infinity) }, fc.integer({ min: 1, max: 40 })),
});

describe('any sequence of chatting and erasing, in two windows that may be killed', () => {
  quickDisk();
  const scene = chatScene();
  let count = 0;
  const newWord = () => `zq${++count}xk`;
  const wordIn = (text) => /zq\d+xk/.exec(text)?.[0];

  /** Each gives the word that it has erased for good, if any. */
  const actions = {
    send: async (window) => void (await window.say(`The host is ${newWord()}`)),
    leaveOut: (window, exchange) => exchange && window.do({ type: 'leave-out', id: exchange.id, on: true }),
    pin: (window, exchange) =>
      exchange && window.do({ type: 'pin', id: exchange.id, speaker: 'user', on: true }),
    fork: (window, exchange) => exchange && window.do({ type: 'fork', id: exchange.id }),
    async handoff(window, exchange) {
      if (!exchange) return;
      const words = new Set(
        [
          window.conversation.handoff?.text,
          ...window.conversation.exchanges.map(({ message }) => message.text),
        ]
          .join()
          .match(/zq\d+xk/g),
      );
      await window.do({ type: 'card', answer: 'handoff' });
      await window.do({
        type: 'handoff-start',
        text: [...words].map((word) => `- Host: ${word}`).join('\n'),
      });
    },
    async import(window) {
      const { records } = importFile([
        { role: 'user', content: `The host is ${newWord()}` },
        { role: 'assistant', content: 'Noted.' },
      ]);
      await importRecords(window.chat, window.view, records, new AbortController().signal);
    },
    async open(window, _, which) {
      const all = await window.store.list();
      if (all.length > 0) await window.do({ type: 'open-conversation', id: all[which % all.length].id });
    },
    async delete(window, exchange) {
      if (!exchange) return;
      const word = wordIn(exchange.message.text);
      window.answers.delete = 'everywhere';
      window.answers.erasures = (choices) => choices.filter(({ text }) => text.includes(word));
      await window.do({ type: 'delete', id: exchange.id });
      return window.errors.length === 0 ? word : undefined;
    },
    clear: async (window) => void (await window.chat.erasure.clear([window.session.id], { canUndo: true })),
    undo: async (window) => void (await window.chat.erasure.undoClear()),
  };

  async function perform({ action, which }, window) {
    await window.session.stored.refresh();
    await window.drawn();
    const { exchanges } = window.conversation;
    return actions[action](window, exchanges[which % exchanges.length], which);
  }

  /** From that operation on, nothing of the window reaches the disk or its state. */
  async function performAndKill(made, window) {
    const { memento } = window.options;
    let [operations, state] = [0, undefined];
    const isDead = () => ++operations >= made.killAt && ((state ??= memento.json), 'EIO');
    await withDiskFaults(scene.root, isDead, async () => {
      await perform(made, window).catch(() => undefined);
      operations = Infinity;
      isDead();
      await window.close().catch(() => undefined);
    });
    window.errors.length = 0;
    memento.json = state;
    // The locks of a process that has died count for nothing, but this one lives on.
    fs.rmSync(path.join(historyFolder(), 'locks'), { recursive: true, force: true });
    return scene.open({ memento });
  }

  const historyFolder = () => folderOf(scene.root, { uri: `file://${scene.folder}` });

  async function answersOf(folder) {
    const history = new History(folder);
    const report = async () => undefined;
    const { passages } = await history.rank({ query: 'host', others: { allBut: [] } }, report);
    const hits = await history.find({ query: 'zq', shown: 100 }, report);
    while (!(await history.update()));
    return [passages, hits].map((list) => list.map((each) => JSON.stringify(each)).sort());
  }

  it('leaves an erased word in no file, index or request, and a saved index answers as a fresh one', async () => {
    let erasures = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 25 }), async (steps) => {
      scene.root = path.join(scene.temporary, `storage-${++count}`);
      const windows = [await scene.open()];
      await actions.send(windows[0]);
      windows.push(await scene.open());
      const erased = new Map();
      for (const made of steps) {
        const window = windows[made.window];
        if (made.killAt < Infinity) windows[made.window] = await performAndKill(made, window);
        else {
          const word = await perform(made, window);
          if (typeof word === 'string') erased.set(word, scene.api.requests.length);
        }
        await answersOf(historyFolder());
      }
      for (const window of windows) await window.close();
      const stored = storedText(scene.root) + windows.map(({ options }) => options.memento.json).join();
      for (const [word, since] of erased) {
        assert.ok(!stored.includes(word), `${word} is stored`);
        assert.ok(
          !JSON.stringify(scene.api.requests.slice(since).map(({ body }) => body)).includes(word),
          `${word} was sent`,
        );
      }
      const bare = path.join(scene.temporary, `bare-${count}`);
      fs.cpSync(historyFolder(), bare, { recursive: true, filter: (file) => !file.endsWith('.index') });
      assert.deepEqual(await answersOf(historyFolder()), await answersOf(bare));
      erasures += erased.size;
    });
    await fc.assert(property, {
      seed: Number(process.env.SEED ?? 20261231),
      numRuns: 12,
      endOnFailure: true,
      includeErrorInReport: true,
    });
    assert.ok(erasures > 5, `${erasures} erasures`);
  });
});
