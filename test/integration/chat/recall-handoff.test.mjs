import assert from 'node:assert/strict';
import { blocksOf, chatScene, storedText } from '../../support/chat-scene.mjs';

const FACT = 'The nightly job is called heron-sweep.';
const TYPED = 'The staging host is otter-7.';

describe('what a conversation began with', () => {
  const scene = chatScene();

  /** `drafted` is the model's brief, and `typed` what the user adds to it. Gives the new conversation's id. */
  async function restart(window, { drafted = 'Go on.', typed = '', lookup } = {}) {
    scene.api.script(drafted);
    await window.do({ type: 'card', answer: 'handoff' });
    await window.do({ type: 'handoff-start', text: `${window.screen.handoff}\n${typed}`, lookup });
    await window.say('Something else.');
    return window.session.id;
  }

  async function call(window, name, input) {
    scene.api.script({ tools: [{ name, input }] }, 'Looked.');
    await window.sayRefusingHistory('Please look it up.');
    return blocksOf(scene.sent, 'tool_result').at(-1).content;
  }
  const recall = (window, query) => call(window, 'recall', { query });

  /** The fact is said in `first`, and stands in the brief of `second`, before a line that the user typed. */
  async function twoBack({ lookup } = {}) {
    const window = await scene.open();
    await window.say(FACT);
    await window.say('Never feed the walrus.');
    await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'user', on: true });
    const [first, message] = [window.session.id, window.exchanges[0].id];
    const second = await restart(window, { drafted: FACT, typed: TYPED, lookup });
    const brief = window.conversation.handoff.id;
    await restart(window);
    return { window, first, second, message, brief };
  }

  async function actIn(conversation, intent) {
    const other = await scene.open();
    await other.do({ type: 'open-conversation', id: conversation });
    await other.do(intent);
  }

  it('is recalled where the user typed it into the brief, and leads there', async () => {
    const { window, second, brief } = await twoBack();
    assert.match(
      await recall(window, 'staging host'),
      /2026-03-09:\n\[0 handoff\] The staging host is otter-7/,
    );
    const [{ from, id, turn }] = window.exchanges
      .at(-1)
      .reply.parts.find(({ kind }) => kind === 'tool').sources;
    assert.match(
      await call(window, 'read_turns', { conversation: second, from: 0, to: 0 }),
      /\] The staging host.*$/,
    );
    await window.do({ type: 'open-source', from, id });
    const found = window.screen.told.findLast(({ type }) => type === 'found');
    assert.deepEqual([window.session.id, found.id, turn], [second, brief, 0]);
  });

  it('gives way to its original, and does not bring back what was left out or cleared there', async () => {
    const { window, first, message } = await twoBack();
    assert.deepEqual((await recall(window, 'nightly job')).match(/\[.*\](?= The nightly)/g), ['[1 user]']);
    await actIn(first, { type: 'leave-out', id: message, on: true });
    assert.equal(await recall(window, 'nightly job'), 'Nothing found.');
    await window.chat.erasure.clear([first], { canUndo: false });
    assert.equal(await recall(window, 'nightly job | walrus'), 'Nothing found.');
  });

  it('is all recalled, pins too, where the conversation before it is closed', async () => {
    const { window } = await twoBack({ lookup: false });
    assert.match(await recall(window, 'nightly job'), /\[0 handoff\] The nightly job/);
    assert.match(await recall(window, 'walrus'), /\[0 handoff\] Never feed/);
    await window.do({ type: 'attach-mention', value: 'history' });
    assert.deepEqual((await recall(window, 'nightly job')).match(/\[.*\](?= The nightly)/g), ['[1 user]']);
  });

  it('loses just the lines that quote a deleted message', async () => {
    const { window, first, message } = await twoBack({ lookup: false });
    const before = await recall(window, 'nightly job | staging host');
    await actIn(first, { type: 'delete', id: message });
    await window.say('Next.');
    assert.match(before, /heron/);
    assert.equal(blocksOf(scene.sent, 'tool_result')[0].content, before.replace(`\n[0 handoff] ${FACT}`, ''));
  });

  it('leaves later briefs and requests when the brief is deleted', async () => {
    const { window, second, brief } = await twoBack();
    await restart(window, { drafted: `- ${TYPED}` });
    assert.match(await recall(window, 'staging host'), /otter/);
    await actIn(second, { type: 'delete', id: brief });
    assert.equal(await recall(window, 'staging host'), 'Nothing found.');
    await window.store.flush();
    assert.doesNotMatch(scene.sentText + storedText(scene.root), /otter/);
  });

  for (const isCleared of [false, true]) {
    it(`loses a deleted message in a fork too${isCleared ? ', whose original is cleared' : ''}`, async () => {
      const window = await scene.open();
      await window.say(FACT);
      const [first, message] = [window.session.id, window.exchanges[0].id];
      await window.do({ type: 'pin', id: message, speaker: 'user', on: true });
      const second = await restart(window, { drafted: FACT });
      await window.do({ type: 'fork', id: window.exchanges[0].id });
      if (isCleared) await window.chat.erasure.clear([second], { canUndo: false });
      await actIn(first, { type: 'delete', id: message });
      await window.say('Next.');
      await window.store.flush();
      assert.doesNotMatch(scene.sentText + storedText(scene.root), /heron/);
    });
  }

  it('includes a conversation that was attached for the draft, and none from before', async () => {
    const window = await scene.open();
    for (const text of ['Otters.', FACT]) {
      await window.say(text);
      await window.do({ type: 'action', action: 'new' });
    }
    for (const title of ['Otters.', FACT]) {
      await window.say('Hello.');
      window.answers.conversation = title;
      await window.do({ type: 'attach-mention', value: 'chat' });
    }
    await restart(window);
    assert.match(scene.sentText, /<chat .*heron/);
    assert.doesNotMatch(scene.sentText, /Otters/);
  });
});
