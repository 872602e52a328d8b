import assert from 'node:assert/strict';
import fc from 'fast-check';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { chatScene, filler } from '../../support/chat-scene.mjs';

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
      await window.until(() => isReached || !window.chat.session.queue.isBusy);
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
        await window.do({ type: 'draft', conversation: window.screen.conversation, text });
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
        return window.chat.exclusively((session) => trimNow(session, window.chat.services));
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
