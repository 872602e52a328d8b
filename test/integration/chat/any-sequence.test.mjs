import assert from 'node:assert/strict';
import fc from 'fast-check';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { chatScene, filler, turnsOf } from '../../support/chat-scene.mjs';

const BUDGET = 3000;
const RUNS = Number(process.env.CAIRN_RUNS ?? 12);

const size = fc.constantFrom(10, 300, 1200, 2500);
const reply = fc.constantFrom(
  'text',
  'text',
  'long',
  'recall',
  'read',
  'cut-off',
  'empty',
  'refusal',
  'fail',
  'cut',
  'stop-thinking',
  'stop-text',
);
const target = fc.nat(40);
const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ do: fc.constant('send'), size, reply }) },
  fc.record({ do: fc.constant('again'), reply }),
  fc.record({
    do: fc.constant('pin'),
    target,
    speaker: fc.constantFrom('user', 'assistant'),
    on: fc.boolean(),
  }),
  fc.record({ do: fc.constant('leave-out'), target, on: fc.boolean() }),
  fc.record({ do: fc.constantFrom('trim', 'reload', 'retry', 'delete', 'new-day'), target }),
  fc.record({
    do: fc.constant('model'),
    model: fc.constantFrom('claude-sonnet-5-6', 'claude-opus-5-6', 'claude-haiku-4-5', 'null-limits'),
  }),
);

describe('any sequence of what a user can do', () => {
  const scene = chatScene();

  /** Scripts the reply, runs `start`, presses Stop if the reply calls for it, and waits for the end. */
  async function play(window, kind, start) {
    const gate = kind.startsWith('stop') ? scene.api.gate(kind.slice('stop-'.length), 4) : undefined;
    const replies = {
      text: ['We decided on port 8472. 🚀'],
      long: [filler(3000)],
      recall: [{ tools: [{ name: 'recall', input: { query: 'river port' } }] }],
      read: [
        {
          text: 'Looking.',
          tools: [{ name: 'read_file', input: { path: 'a.txt' } }, { name: 'list_files' }],
        },
      ],
      'cut-off': [{ text: 'Half', stop: 'max_tokens' }],
      empty: [{ text: '' }],
      refusal: [{ text: 'No', stop: 'refusal' }],
      fail: [{ status: 403 }],
      cut: [{ text: 'Some text', fault: 'cut' }],
    }[kind] ?? [{ text: 'Some text', gate }];
    scene.api.respondWith(() => replies.shift() ?? 'Done.');
    await start();
    if (gate) {
      let isReached = false;
      gate.reached.then(() => (isReached = true));
      await window.until(() => isReached || !window.session.queue.isBusy);
      await window.act({ type: 'stop' });
    }
    await window.settled();
  }

  async function take(window, action, number) {
    const { exchanges } = window.conversation;
    const id = exchanges[action.target % exchanges.length]?.id ?? 'none';
    switch (action.do) {
      case 'send': {
        const text = `Rule ${number}: never use port ${8000 + number}. ${filler(action.size, number)}`;
        await window.do({ type: 'draft', text });
        await window.do({ type: 'open-raw-request' });
        const previewed = JSON.parse(window.asked.at(-1)[1].text);
        const before = scene.api.requests.length;
        await play(window, action.reply, () => window.type(text));
        const request = scene.api.requests[before];
        if (request) assert.deepEqual(request.body, previewed);
        else assert.match(window.status.alert.text, /pins/);
        return;
      }
      case 'again':
        return play(window, action.reply, () => window.act({ type: 'try-again' }));
      case 'retry':
        return play(window, 'text', () => window.act({ type: 'action', action: 'retry' }));
      case 'pin':
      case 'leave-out':
      case 'delete':
        return window.do({ ...action, type: action.do, id });
      case 'trim':
        return trimNow(window.session);
      case 'new-day':
        return void (window.clock.today = `2026-04-${String((number % 28) + 1).padStart(2, '0')}`);
      case 'model':
        return window.change({ model: action.model });
    }
  }

  it('gives only valid requests, within the budget, that equal their preview', async function () {
    this.timeout(RUNS * 15_000);
    let run = 0;
    const property = fc.asyncProperty(
      fc.array(step, { minLength: 15, maxLength: 40, size: 'max' }),
      async (actions) => {
        scene.api.reset();
        const folder = scene.makeFolder(`run-${run++}`, { 'a.txt': `${filler(80)}\n`.repeat(100) });
        let window = await scene.open({ folder, settings: { 'context.maxTokens': BUDGET } });
        for (const [number, action] of actions.entries()) {
          if (action.do === 'reload') window = await scene.reload(window);
          else await take(window, action, number);
          assert.deepEqual([scene.api.refusals.map(({ message }) => message), window.errors], [[], []]);
        }
        const sizes = scene.api.requests.map(({ inputTokens }) => inputTokens);
        assert.deepEqual(
          sizes.filter((tokens) => tokens > BUDGET),
          [],
        );
        await window.close();
      },
    );
    await fc.assert(property, { seed: 20260309, numRuns: RUNS, endOnFailure: true });
  });
});

const overlapping = fc.record({
  page: fc.nat(1),
  do: fc.constantFrom('send', 'send', 'send', 'switch', 'switch', 'attach', 'cancel', 'cancel', 'withdraw'),
});

describe('any overlap of what a user can do in two views of two conversations', () => {
  const scene = chatScene();

  /** The scheduler decides when a conversation has loaded, a file has been read, and a reply goes on. */
  function slowDown({ store, chat }, scheduler) {
    const heldBack = new Set();
    const open = store.open.bind(store);
    store.open = (...args) => scheduler.schedule(Promise.resolve(), 'open').then(() => open(...args));
    const attachment = { kind: 'text', name: 'a.txt', text: 'Attached.' };
    chat.workspace.attachMention = () =>
      scheduler.schedule(Promise.resolve({ kind: 'attachment', attachment }), 'read');
    scene.api.respondWith((body) => {
      const [[, opening]] = turnsOf(body);
      heldBack.add(opening);
      const gate = scene.api.gate('text', 2);
      void gate.released.then(() => heldBack.delete(opening));
      void gate.reached.then(() => scheduler.schedule(Promise.resolve(), 'reply')).then(gate.release);
      return { text: 'Done.', gate };
    });
    return heldBack;
  }

  async function play(scheduler, actions, window) {
    await window.say('first');
    const ids = [window.session.id];
    await window.do({ type: 'action', action: 'new' });
    await window.say('second');
    ids.push(window.session.id);
    const pages = [window, await window.openTab()];
    const heldBack = slowDown(window, scheduler);

    const typed = [];
    const cancelled = new Set();
    const running = [];
    const sessionOf = (id) => window.chat.sessions.all().find((session) => session.id === id);
    const act = (page, kind, number) => {
      const { conversation } = page.screen;
      if (kind === 'switch')
        return page.act({ type: 'open-conversation', id: ids.find((id) => id !== conversation) });
      if (kind === 'attach') return page.act({ type: 'attach-mention', value: 'a.txt' });
      if (kind === 'withdraw') return page.act({ type: 'withdraw', token: page.lastToken ?? 0 });
      if (kind === 'send') {
        const text = `message ${number}.`;
        return page.type(text).then((accepted) => typed.push({ text, conversation, accepted }));
      }
      // Only a message behind a reply that is still held back is sure to be in time.
      const state = sessionOf(conversation)?.conversation;
      const waiting = state && heldBack.has(state.title) && state.queue.at(-1);
      if (!waiting) return undefined;
      cancelled.add(waiting.text);
      running.push(act(page, 'attach'));
      return page.act({ type: 'cancel-queued', id: waiting.id });
    };
    const sessionsReplying = () => window.chat.sessions.all().filter(({ queue }) => queue.isBusy).length;
    const quiet = () =>
      window.until(() =>
        window.chat.sessions.all().every(({ queue }) => !queue.isBusy || queue.run?.live?.parts.length),
      );

    for (const [number, action] of actions.entries()) {
      running.push(act(pages[action.page], action.do, number));
      await new Promise(setImmediate);
      await Promise.all(window.chat.sessions.all().map(({ stored }) => stored.refresh()));
      await quiet();
      if (number % 3 === 2 && scheduler.count() > 0) await scheduler.waitNext(1);
    }
    let isDone = false;
    const all = Promise.all(running).finally(() => (isDone = true));
    while (!isDone || sessionsReplying() > 0) {
      await window.until(() => scheduler.count() > 0 || (isDone && sessionsReplying() === 0));
      if (scheduler.count() > 0) await scheduler.waitNext(1);
      await quiet();
    }
    await all;
    return { ids, typed, cancelled };
  }

  it('sends each message once, in the conversation on the screen, unless it was taken back', async function () {
    this.timeout(RUNS * 15_000);
    let run = 0;
    let cancellations = 0;
    const actions = fc.array(overlapping, { minLength: 14, maxLength: 24 });
    const property = fc.asyncProperty(fc.scheduler(), actions, async (scheduler, steps) => {
      scene.api.reset();
      const window = await scene.open({ folder: scene.makeFolder(`overlap-${run++}`) });
      const { ids, typed, cancelled } = await play(scheduler, steps, window);
      cancellations += cancelled.size;
      for (const { text, conversation, accepted } of typed) {
        const openings = scene.api.requests
          .map(({ body }) => turnsOf(body))
          .filter((turns) => turns.at(-1)[1].includes(text))
          .map(([[, opening]]) => opening);
        const expected =
          accepted && !cancelled.has(text) ? [conversation === ids[0] ? 'first' : 'second'] : [];
        assert.deepEqual(openings, expected, text);
      }
      await window.close();
    });
    await fc.assert(property, { seed: 20261225, numRuns: RUNS * 3, endOnFailure: true });
    assert.ok(cancellations >= RUNS, `Only ${cancellations} messages were cancelled.`);
  });
});
