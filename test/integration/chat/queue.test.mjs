import assert from 'node:assert/strict';
import fs from 'node:fs';
import { chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';
import { FakeMemento } from '../../support/memento.mjs';

const waiting = (window) => window.status.queue.map(({ text }) => text);

describe('the queue', () => {
  const scene = chatScene();
  const lastTurns = () => scene.api.requests.map(({ body }) => turnsOf(body).at(-1)[1]);

  /** Sends "one", holds its reply after "Hello", and queues the other messages behind it. */
  async function queueBehindReply(window, messages, reply = {}) {
    const gate = scene.api.gate('text', 5);
    scene.api.script({ text: 'Hello world', gate, ...reply });
    await window.type('one');
    await window.until(() => window.replies[0] === 'Hello');
    await Promise.all(messages.map((text) => window.type(text)));
    return gate;
  }

  it('sends each waiting message once, in order, with the replies before it', async () => {
    const window = await scene.open();
    const gate = await queueBehindReply(window, ['two', 'three', 'four']);
    assert.deepEqual([waiting(window), window.status.paused], [['two', 'three', 'four'], false]);
    gate.release();
    await window.settled();
    assert.deepEqual(lastTurns(), ['one', 'two', 'three', 'four']);
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['one', 'Hello world', 'two', 'Reply 2.', 'three', 'Reply 3.', 'four'],
    );
  });

  it('never sends a cancelled message', async () => {
    const window = await scene.open();
    const gate = await queueBehindReply(window, ['two', 'three']);
    await window.act({ type: 'cancel-queued', id: window.status.queue[0].id });
    gate.release();
    await window.settled();
    assert.deepEqual(lastTurns(), ['one', 'three']);
  });

  it('pauses on Stop and stays paused over a reload, until Resume', async () => {
    let window = await scene.open();
    await queueBehindReply(window, ['two', 'three']);
    await window.do({ type: 'stop' });
    assert.equal(window.status.paused, true);
    window = await scene.reload(window);
    assert.deepEqual([waiting(window), window.status.paused, lastTurns()], [['two', 'three'], true, ['one']]);
    await window.do({ type: 'resume' });
    assert.deepEqual(lastTurns(), ['one', 'two', 'three']);
  });

  it('starts again, oldest first, with a message sent right after Stop', async () => {
    const window = await scene.open();
    await queueBehindReply(window, ['two']);
    await Promise.all([window.act({ type: 'stop' }), window.say('three')]);
    assert.deepEqual(lastTurns(), ['one', 'two', 'three']);
  });

  it('pauses on a failure, and goes on after Retry', async () => {
    const window = await scene.open();
    const gate = await queueBehindReply(window, ['two', 'three']);
    scene.api.script({ status: 401 });
    gate.release();
    await window.settled();
    assert.deepEqual([waiting(window), window.status.paused], [['three'], true]);
    await window.do({ type: 'action', action: 'retry' });
    assert.deepEqual(lastTurns(), ['one', 'two', 'two', 'three']);
  });

  it('shows what a crash left of a reply, and answers it anew on Retry', async () => {
    const window = await scene.open();
    await queueBehindReply(window, ['two']);
    await window.until(() => storedText(scene.root).includes('"Hello"'));
    const root = scene.makeFolder('after-crash');
    fs.cpSync(scene.root, root, {
      recursive: true,
      filter: (file) => !/lock|hold/.test(file.slice(scene.root.length)),
    });

    const revived = await scene.open({ root, memento: new FakeMemento() });
    assert.deepEqual([revived.replies, waiting(revived), revived.status.paused], [['Hello'], ['two'], true]);
    assert.match(revived.status.alert.text, /interrupted/);
    await revived.do({ type: 'action', action: 'retry' });
    assert.deepEqual(revived.replies, ['Reply 2.', 'Reply 3.']);
  });

  it('does not send what a second window has stopped', async () => {
    const first = await scene.open();
    const gate = await queueBehindReply(first, []);
    const second = await scene.open();
    await second.type('two');
    await second.do({ type: 'stop' });
    gate.release();
    await first.settled();
    await second.until(() => second.status.paused);
    assert.deepEqual(lastTurns(), ['one']);
  });

  it("makes a second window wait its turn, and shows each the other's messages", async () => {
    const first = await scene.open();
    const gate = await queueBehindReply(first, []);
    const second = await scene.open();
    assert.deepEqual([second.exchanges[0].reply.state, second.status.alert], ['streaming', null]);
    await second.type('two');
    assert.match(await second.until(() => second.status.activity), /another window/);
    gate.release();
    for (const window of [first, second])
      await window.until(() => window.replies.join() === 'Hello world,Reply 2.');
    await Promise.all([first.settled(), second.settled()]);
    await Promise.all([first.say('from the first'), second.say('from the second')]);
    for (const window of [first, second]) await window.until(() => window.replies[3] === 'Reply 4.');
    assert.deepEqual(
      first.exchanges.map(({ text }) => text),
      lastTurns(),
    );
    assert.deepEqual(
      second.exchanges.map(({ text }) => text),
      lastTurns(),
    );
    assert.equal(scene.sent.messages.length, 7);
  });
});
