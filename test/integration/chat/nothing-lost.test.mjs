import assert from 'node:assert/strict';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { chatScene, filler, turnsOf } from '../../support/chat-scene.mjs';

const RETRY = { type: 'action', action: 'retry' };
const labels = ({ buttons }) => buttons.map(({ label }) => label);
const markdownOf = ({ conversation: { entries } }) =>
  [...markdownExport([{ id: 'c', entries }], { formatTime: String })].join('');

describe('the text of a reply that was cut', () => {
  const scene = chatScene();
  const cutAfter = (text) => ({ text: `${text} and more`, fault: 'cut', after: text.length });

  it('stays through failed retries and a reload, until a new reply replaces it', async () => {
    let window = await scene.open();
    scene.api.script(cutAfter('The first half'), { status: 500 }, cutAfter('Less'), { status: 529 });
    await window.say('one');
    window = await scene.reload(window);
    assert.deepEqual(window.replies, ['The first half']);
    assert.match(markdownOf(window), /The first half/);

    const gates = [scene.api.gate('headers'), scene.api.gate('text', 3)];
    scene.api.script(
      { status: 401 },
      { text: 'Never', gate: gates[0], fault: 'cut', at: 'start' },
      { text: 'New text', thinking: false, gate: gates[1] },
    );
    await window.do({ type: 'try-again' });
    await window.act(RETRY);
    await gates[0].reached;
    await window.until(() => window.exchanges[0].reply.state === 'streaming');
    assert.deepEqual(window.replies, ['The first half']);
    gates[0].release();
    await window.until(() => window.replies[0] === 'New');
    gates[1].release();
    await window.settled();
    assert.deepEqual(window.replies, ['New text']);
    assert.doesNotMatch(markdownOf(window), /first half/);
  });

  it('stays when the wait for a retry is stopped, and is not sent', async () => {
    const window = await scene.open({ realPauses: true });
    scene.api.script(cutAfter('The first half'));
    await window.type('one');
    await window.until(() => window.status.activity);
    await window.do({ type: 'stop' });
    await window.say('two');
    assert.equal(window.replies[0], 'The first half');
    assert.doesNotMatch(scene.sentText, /first half/);
  });
});

describe('a failed message', () => {
  const scene = chatScene();

  it('counts the wait down', async () => {
    const window = await scene.open({ realPauses: true });
    scene.api.script({ status: 429, headers: { 'retry-after': '50' } });
    await window.type('one');
    await window.until(() => window.status.activity);
    window.clock.offset = 30_000;
    await window.until(() => /Retrying in (20|1\d) s/.test(window.status.activity));
  });

  it('is not retried by itself when the server asks for an hour', async () => {
    const window = await scene.open();
    scene.api.script({ status: 429, headers: { 'retry-after': '3600' } });
    await window.say('one');
    assert.deepEqual([scene.api.requests.length, labels(window.status.alert)], [1, ['Retry']]);
  });

  it('keeps its cause and its Retry beside another complaint', async () => {
    const window = await scene.open();
    scene.api.script({ status: 401 });
    await window.say('one');
    await window.do({ type: 'image-unreadable', name: 'broken.png' });
    assert.match(window.status.alert.text, /broken\.png[^]*401/);
    assert.ok(labels(window.status.alert).includes('Retry'));
    await window.do(RETRY);
    assert.deepEqual([window.status.alert, window.exchanges[0].failure], [null, undefined]);
  });

  it('keeps its mark after later messages, and its Retry asks it anew', async () => {
    const window = await scene.open();
    scene.api.script({ status: 401 });
    await window.say('one');
    await window.say('two');
    assert.match(window.exchanges[0].failure, /401/);
    await window.do({ type: 'retry', id: window.exchanges[0].id });
    assert.deepEqual(turnsOf(scene.sent).at(-1), ['user', 'one']);
  });

  it('can be retried once the pins that did not fit are unpinned', async () => {
    const window = await scene.open();
    await window.say(filler(9000));
    const pin = (on) => window.do({ type: 'pin', id: window.exchanges[0].id, speaker: 'user', on });
    await pin(true);
    await window.change({ 'context.maxTokens': 2000 });
    await window.say('two');
    await trimNow(window.session);
    await window.settled();
    assert.match(window.status.alert.text, /pins take/);
    await pin(false);
    assert.doesNotMatch(window.status.alert?.text ?? '', /pins take/);
    await window.do(RETRY);
    assert.deepEqual([window.replies.at(-1), window.status.alert], ['Reply 2.', null]);
  });
});

describe('a cancelled message', () => {
  const scene = chatScene();

  it('is the first that Up brings back', async () => {
    const window = await scene.open();
    scene.api.script({ text: 'Hello', gate: scene.api.gate('text', 2) });
    for (const text of ['one', 'two', 'three']) await window.type(text);
    await window.until(() => window.status.queue.length === 2);
    await window.act({ type: 'cancel-queued', id: window.status.queue[0].id });
    for (const back of [1, 2, 3, 4]) await window.act({ type: 'earlier-message', back });
    const answers = () => window.screen.told.filter(({ type }) => type === 'earlier-message');
    await window.until(() => answers().length === 4);
    assert.deepEqual(
      answers().map(({ text }) => text),
      ['two', 'three', 'one', null],
    );
  });
});

describe('a pin', () => {
  const scene = chatScene();

  it('does not hold on a question that was asked without history', async () => {
    const window = await scene.open();
    await window.askAlone('aside');
    await window.settled();
    await window.do({ type: 'pin', id: window.exchanges[0].id, speaker: 'user', on: true });
    assert.deepEqual([window.exchanges[0].pinned, window.exchanges[0].reply.pinned], [false, undefined]);
  });

  it('does not move to the reply that Try again brings', async () => {
    const window = await scene.open();
    await window.say('one');
    await window.do({ type: 'pin', id: window.exchanges[0].id, speaker: 'assistant', on: true });
    await window.do({ type: 'try-again' });
    assert.deepEqual([window.replies, window.exchanges[0].reply.pinned], [['Reply 2.'], false]);
  });
});
