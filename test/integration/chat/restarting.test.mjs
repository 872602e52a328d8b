import assert from 'node:assert/strict';
import { mock } from 'node:test';
import { chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';

const GOAL = 'I need a CSV importer for the orders page. It must have no dependencies.';
const DOWN = () => ({ status: 529 });

async function happen(window, event) {
  await window.chat.milestones.notice(event);
  await window.settled();
}
const commit = (window, subject) => happen(window, { kind: 'commit', key: `commit-${subject}`, subject });

async function chat(window, count) {
  for (let turn = 0; turn < count; turn++) await window.say(filler(60, turn));
}

describe('restart advice', () => {
  const scene = chatScene();

  it('comes at the tenth exchange, and after Not now at the twentieth, over a reload', async () => {
    let window = await scene.open();
    await chat(window, 9);
    assert.equal(window.status.card, null);
    await chat(window, 1);
    assert.match(window.status.card.reason, /10/);
    await window.do({ type: 'card', answer: 'not-now' });
    window = await scene.reload(window);
    await chat(window, 9);
    assert.equal(window.status.card, null);
    await chat(window, 1);
    assert.match(window.status.card.reason, /20/);
  });

  it('states a gain only where there is one', async () => {
    const window = await scene.open();
    await chat(window, 2);
    await commit(window, 'Small');
    assert.deepEqual([window.status.card.reason, window.status.card.saving], ['Committed: Small', undefined]);
    for (let turn = 0; turn < 4; turn++) await window.say(filler(5000, turn));
    await commit(window, 'Large');
    const [now, after] = window.status.card.saving.replaceAll(',', '').match(/\d+/g).map(Number);
    assert.ok(now > 2 * after, window.status.card.saving);
  });

  it('marks the pass of tests that failed before a handoff', async () => {
    const window = await scene.open();
    await chat(window, 1);
    await happen(window, { kind: 'tests', tests: 'npm test', passed: false });
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: 'The brief.' });
    await happen(window, { kind: 'tests', tests: 'npm test', passed: true });
    assert.deepEqual(
      window.screen.items.map(({ icon }) => icon),
      ['handoff', 'tests'],
    );
  });

  it('adds a recap to a card that was left open for a day', async () => {
    const window = await scene.open();
    await chat(window, 2);
    await commit(window, 'Last night');
    assert.equal(window.status.card.recap, undefined);
    window.clock.offset = 25 * 3_600_000;
    await window.do({ type: 'ready' });
    assert.deepEqual(window.status.card.recap.events, ['Committed: Last night']);
  });

  it('marks a commit at once, and holds its card until the reply and the queue have ended', async () => {
    const window = await scene.open();
    await chat(window, 2);
    const gate = scene.api.gate('end');
    scene.api.script({ text: 'Slow.', gate });
    await window.type('three');
    await window.type('four');
    await window.chat.milestones.notice({ kind: 'commit', key: 'c1', subject: 'Add CSV import' });
    await window.until(() => window.screen.items.some(({ icon }) => icon === 'commit'));
    assert.equal(window.status.card, null);
    gate.release();
    await window.settled();
    assert.equal(window.status.card.reason, 'Committed: Add CSV import');
  });

  it('records one marker and one card when two windows see a commit', async () => {
    const first = await scene.open();
    await chat(first, 2);
    const second = await scene.open();
    await Promise.all([commit(first, 'Once'), commit(second, 'Once')]);
    await first.session.stored.refresh();
    const types = first.conversation.entries.map(({ type }) => type);
    assert.deepEqual(
      types.filter((type) => ['milestone', 'suggestion'].includes(type)),
      ['milestone', 'suggestion'],
    );
  });

  it('begins no conversation for a commit, but counts tests that failed just before the first message', async () => {
    const window = await scene.open();
    await commit(window, 'Early');
    await happen(window, { kind: 'tests', tests: 'npm test', passed: false });
    assert.deepEqual(await window.store.list(), []);
    await chat(window, 2);
    await happen(window, { kind: 'tests', tests: 'npm test', passed: true });
    assert.match(window.status.card.reason, /Tests pass/);
  });

  it('turns a signal off from its card', async () => {
    const window = await scene.open();
    await chat(window, 2);
    await commit(window, 'One');
    await window.do({ type: 'card', answer: 'turn-off' });
    assert.deepEqual([window.status.card, window.settings['restart.signals'].commit], [null, false]);
  });

  it('is a recap when the panel is shown after a day without a message', async () => {
    const window = await scene.open();
    await window.say('Write a CSV importer.');
    await commit(window, 'Add the CSV importer');
    await window.say('Add a progress bar.');
    window.clock.offset = 25 * 3_600_000;
    await window.change({});
    assert.equal(window.status.card, null);
    await window.do({ type: 'ready' });
    const { first, events, latest, cost } = window.status.card.recap;
    assert.deepEqual(
      [first, events, latest, scene.api.requests.length],
      [['Write a CSV importer.'], ['Committed: Add the CSV importer'], ['Add a progress bar.'], 2],
    );
    assert.match(cost, /cache is cold.*[\d,]+ tokens.*\$0\.0\d/);
  });

  it('starts empty, and keeps the old conversation', async () => {
    const window = await scene.open();
    await chat(window, 10);
    await window.do({ type: 'card', answer: 'empty' });
    await window.say('fresh');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'fresh']]);
    assert.equal((await window.store.list()).length, 2);
  });
});

describe('the handoff', () => {
  const scene = chatScene();
  const restart = (window) => window.do({ type: 'card', answer: 'handoff' });
  const start = (window, text = window.screen.handoff) => window.do({ type: 'handoff-start', text });

  it('is written on the cached prefix, and begins a conversation with the edited brief and the pins alone', async () => {
    let window = await scene.open();
    await window.say(`an old turn ${filler(4000)}`);
    await window.say('a pinned   rule');
    await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'user', on: true });
    scene.api.script('The brief.');
    await restart(window);
    assert.equal(window.screen.handoff, 'The brief.');
    assert.equal(scene.api.requests[2].usage.cache_read_input_tokens, scene.api.requests[1].inputTokens);

    await window.do({ type: 'handoff-edit', text: 'The edited brief.' });
    window = await scene.reload(window);
    assert.equal(window.screen.handoff, 'The edited brief.');
    const old = window.screen.conversation;
    await window.do({ type: 'handoff-start', text: window.screen.handoff, lookup: false });
    assert.deepEqual([scene.api.requests.length, window.status.handoff], [3, null]);
    scene.api.script({ tools: [{ name: 'recall', input: { query: 'old turn river' } }] });
    await window.sayRefusingHistory('next');
    assert.match(turnsOf(scene.sent)[0][1], /\nThe edited brief\.\n.*\na pinned {3}rule\n.*\nnext$/s);
    assert.doesNotMatch(
      JSON.stringify([scene.sent.messages[0], scene.sent.messages[2]]),
      /old turn|quietly|Reply/,
    );

    const fresh = window.screen.conversation;
    await window.do({ type: 'open-conversation', id: window.screen.items[0].link.conversation });
    assert.deepEqual(
      [window.screen.conversation, window.screen.items.at(-1).link.conversation, window.status.handoff],
      [old, fresh, null],
    );
  });

  it('holds the first goal and its rule after a trim, with the model or without', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 3000 } });
    await window.say(GOAL);
    for (let turn = 2; turn <= 15; turn++) await window.say(filler(1000, turn));
    assert.ok(window.status.trimmedThrough > 1);
    scene.api.respondWith(DOWN);
    await restart(window);
    for (const text of [scene.sentText, window.screen.handoff])
      assert.match(text, /CSV importer.*no dependencies/s);
    assert.match(window.status.handoff.remarks[0], /overloaded.*Cairn wrote this brief itself/);
    assert.deepEqual(window.pauses, []);
  });

  it('is built by Cairn when the model says nothing for half a minute', async () => {
    const window = await scene.open();
    await window.say(GOAL);
    const gate = scene.api.gate('start');
    scene.api.script({ text: 'never', gate });
    const timers = mock.method(globalThis, 'setTimeout');
    const restarting = restart(window);
    await gate.reached;
    const [giveUp] = timers.mock.calls.find((call) => call.arguments[1] === 30_000).arguments;
    timers.mock.restore();
    giveUp();
    await restarting;
    assert.match(window.screen.handoff, /CSV importer/);
    assert.match(window.status.handoff.remarks[0], /stopped responding/);
  });

  it('is built by Cairn when the conversation is past the window', async () => {
    const window = await scene.open();
    await window.say(GOAL);
    await window.say(filler(60_000));
    await window.change({ model: 'small-window' });
    await restart(window);
    assert.equal(scene.api.requests.length, 2);
    assert.match(window.screen.handoff, /CSV importer/);
    assert.match(window.status.handoff.remarks[0], /window/);
  });

  it('explains heavy pins, and brings no card for them', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 20_000 } });
    await window.say(filler(54_000));
    await window.do({ type: 'pin', id: window.exchanges[0].id, speaker: 'user', on: true });
    await restart(window);
    assert.match(window.status.handoff.remarks.join(), /1 pin.*\d\d% of the budget/);
    await start(window);
    await chat(window, 3);
    assert.equal(window.status.card, null);
  });

  for (const [choice, isInOld] of [
    ['start', false],
    ['cancel', true],
  ]) {
    it(`holds a message sent meanwhile, and sends it once after ${choice}`, async () => {
      const window = await scene.open();
      await window.say('an old turn');
      const gate = scene.api.gate('text', 3);
      scene.api.script({ text: 'The brief.', gate });
      const writing = window.act({ type: 'card', answer: 'handoff' });
      await window.until(() => window.screen.handoff === 'The');
      await window.type('also add tests');
      if (choice === 'cancel') await window.do({ type: 'handoff-cancel' });
      gate.release();
      await writing;
      await window.settled();
      if (choice === 'start') await start(window);
      assert.equal(
        scene.api.requests.filter(({ body }) => JSON.stringify(body).includes('also add tests')).length,
        1,
      );
      assert.deepEqual([scene.sentText.includes('an old turn'), window.status.handoff], [isInOld, null]);
      if (choice === 'cancel') return;
      await window.do({ type: 'open-conversation', id: window.screen.items[0].link.conversation });
      assert.deepEqual(window.status.queue, []);
      await window.do({ type: 'open-conversation', id: window.screen.items.at(-1).link.conversation });
      await window.do({ type: 'delete', id: window.exchanges[0].id });
      assert.doesNotMatch(storedText(scene.root), /also add tests/);
    });
  }

  it('follows the reply to "That fixed it", and quotes what was said last', async () => {
    const window = await scene.open();
    await window.say('Login fails with a 500.');
    await window.say('That fixed it. Now the header is misaligned.');
    assert.ok(window.replies[1] && window.status.card);
    scene.api.respondWith(DOWN);
    await restart(window);
    assert.match(window.screen.handoff, /That fixed it.*header is misaligned/s);
  });

  it('is dropped when any window deletes a message that it may quote', async () => {
    const window = await scene.open();
    await window.say('one');
    await restart(window);
    const other = await scene.open();
    await other.do({ type: 'delete', id: other.exchanges[0].id });
    await window.until(() => window.status.handoff === null && window.screen.handoff === '');
  });

  it('sends a waiting message once when another window resumes it at that moment', async () => {
    const window = await scene.open();
    await window.say('one');
    await restart(window);
    await window.type('also add tests');
    const other = await scene.open();
    await Promise.all([other.do({ type: 'resume' }), start(window)]);
    await Promise.all([other.settled(), window.settled()]);
    assert.equal(
      scene.api.requests.filter(({ body }) => JSON.stringify(body).includes('also add tests')).length,
      1,
    );
  });

  it('does not start with a brief that is too large, or whose secret the user will not send', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 2000 } });
    await window.say('one');
    await restart(window);
    await start(window, filler(6000));
    assert.match(window.status.alert.text, /^The handoff takes about/);
    window.answers.secrets = undefined;
    await start(window, ['DB_PASSWORD', 'x7Kq2Lm9Vb4N'].join('='));
    assert.match(window.asked.at(-1)[1][0], /^Line 1 of the handoff/);
    assert.equal((await window.store.list()).length, 1);
  });

  it('changes nothing but the cost when it is cancelled', async () => {
    const window = await scene.open();
    await window.say('one');
    const before = [...window.conversation.entries];
    await restart(window);
    await window.do({ type: 'handoff-cancel' });
    assert.deepEqual(
      [window.conversation.entries.filter(({ type }) => type !== 'brief-request'), window.status.handoff],
      [before, null],
    );
  });
});
