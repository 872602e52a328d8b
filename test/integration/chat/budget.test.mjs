import assert from 'node:assert/strict';
import { blocksOf, chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';

const SMALL = { 'context.maxTokens': 4000, 'restart.exchanges': 0, 'restart.characters': 0 };
const trims = (window) => window.conversation.entries.filter(({ type }) => type === 'trim');
const dividers = (window) => window.screen.items.filter(({ icon }) => icon === 'trim');

describe('the budget', () => {
  const scene = chatScene();
  const lastInput = () => scene.api.requests.at(-1).inputTokens;

  async function chatUntilTrims(window, count, bytes = 1500) {
    for (let turn = 1; trims(window).length < count; turn++) {
      assert.ok(turn < 100, 'No trim came.');
      await window.say(filler(bytes, turn));
    }
  }

  it('sends everything up to 147,000 tokens, then trims once to 120,000 or less', async () => {
    const window = await scene.open();
    for (let turn = 1; turn <= 29; turn++) await window.say(`Part ${turn}. ${filler(20_150, turn)}`);
    assert.ok(lastInput() > 146_000 && trims(window).length === 0, `${lastInput()} tokens`);
    await window.say(`Part 30. ${filler(20_000)}`);
    assert.ok(lastInput() <= 120_000 && lastInput() > 100_000, `${lastInput()} tokens`);
    assert.deepEqual([trims(window).length, dividers(window).length], [1, 1]);
    assert.match(turnsOf(scene.sent)[0][1], /recall/);
    assert.equal(turnsOf(scene.sent).at(-3)[1], `Part 29. ${filler(20_150, 29)}`);
    assert.equal(window.conversation.exchanges.length, 30);
  });

  it('is accepted at once after a trim, and reads the cache on the turn after', async () => {
    const window = await scene.open({ settings: SMALL });
    await chatUntilTrims(window, 1);
    assert.equal(blocksOf(scene.sent, 'thinking').length, 0);
    const trimmed = lastInput();
    await window.say('short');
    assert.equal(blocksOf(scene.sent, 'thinking').length, 1);
    assert.equal(scene.api.requests.at(-1).usage.cache_read_input_tokens, trimmed);
  });

  it('keeps a fact from the first turn through three trims, at the smallest budget', async () => {
    const window = await scene.open({ settings: { ...SMALL, 'context.maxTokens': 2000 } });
    await window.say('The service must listen on port 8472. 🚀');
    await chatUntilTrims(window, 3, 600);
    assert.match(scene.sentText, /port 8472/);
    assert.ok(scene.api.requests.every(({ inputTokens }) => inputTokens <= 2000));
  });

  it('keeps only pins and the newest exchanges under the policy "recent"', async () => {
    const window = await scene.open({ settings: { ...SMALL, 'context.policy': 'recent' } });
    await window.say('The service must listen on port 8472.');
    await window.say('keep   this\n\texactly');
    await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'user', on: true });
    await chatUntilTrims(window, 2);
    assert.doesNotMatch(scene.sentText, /8472/);
    assert.ok(turnsOf(scene.sent)[0][1].includes('keep   this\n\texactly'));
  });

  it('sends at most the last 25 messages, cut in steps', async () => {
    const window = await scene.open({ settings: { 'context.maxMessages': 25 } });
    for (let turn = 1; turn <= 24; turn++) await window.say(`message ${turn}`);
    assert.equal(Math.max(...scene.api.requests.map(({ body }) => body.messages.length)), 25);
    assert.equal(trims(window).length, 3);
  });

  it('lets a reply finish its tool rounds at the message cap', async () => {
    const window = await scene.open({ settings: { 'context.maxMessages': 5 } });
    for (const text of ['one', 'two']) await window.say(text);
    scene.api.script(...Array(4).fill({ tools: [{ name: 'list_files' }] }));
    await window.say('three');
    assert.deepEqual([blocksOf(scene.sent, 'tool_result').length, scene.sent.tool_choice], [4, undefined]);
  });

  it('sends everything again when the budget grows', async () => {
    const window = await scene.open({ settings: SMALL });
    await chatUntilTrims(window, 1);
    await window.change({ 'context.maxTokens': 50_000 });
    await window.say('more');
    assert.equal(scene.sent.messages.length, window.conversation.exchanges.length * 2 - 1);
    assert.equal(window.status.trimmedThrough, 0);
  });

  it("stays within what the model's window leaves", async () => {
    const window = await scene.open({ settings: { model: 'small-window' } });
    await chatUntilTrims(window, 1, 4000);
    assert.deepEqual([window.status.meter.budget, scene.sent.max_tokens], [6000, 2000]);
  });

  it('asks once for a window that the server does not tell, and takes it from the setting', async () => {
    const window = await scene.open({ settings: { model: 'null-limits' } });
    assert.deepEqual(
      window.status.notices.map(({ buttons }) => buttons[0].action),
      ['setWindow'],
    );
    await window.change({ 'context.window': 16_000 });
    assert.deepEqual([window.status.notices, window.status.meter.budget], [[], 12_000]);
  });

  it('says so when even the newest exchange does not fit', async () => {
    const window = await scene.open({ settings: SMALL });
    scene.api.script(filler(30_000));
    await window.say('write a lot');
    await window.say('thanks');
    assert.match(dividers(window)[0].text, /Even the newest exchange did not fit/);
    assert.ok(lastInput() <= 4000);
  });

  it('names the largest pin when the pins do not fit, and keeps the message', async () => {
    const window = await scene.open();
    await window.say(`Small ${filler(3000)}`);
    await window.say(`Large ${filler(20_000)}`);
    for (const { id } of window.exchanges) await window.do({ type: 'pin', id, speaker: 'user', on: true });
    await window.change(SMALL);
    await window.say('next');
    assert.match(window.status.alert.text, /pins.*largest is your message in turn 2 \("Large/);
    assert.equal(scene.api.requests.length, 2);
    assert.equal(storedText(scene.root).match(/Large/g).length, 1);
    await window.do({ type: 'pin', id: window.exchanges[1].id, speaker: 'user', on: false });
    await window.do({ type: 'action', action: 'retry' });
    assert.match(turnsOf(scene.sent).at(-1)[1], /next$/);
  });

  it('trims, says so and retries when the server finds a request too long', async () => {
    const window = await scene.open();
    for (let turn = 1; turn <= 8; turn++) await window.say(filler(4000, turn));
    scene.api.script({ status: 400, message: 'prompt is too long: 8700 tokens > 8000 maximum' }, 'Fits now.');
    await window.say('more');
    assert.equal(window.replies.at(-1), 'Fits now.');
    assert.ok(lastInput() < 6400);
    assert.match(dividers(window)[0].text, /server found the request too long/);
    for (let turn = 1; turn <= 6; turn++) await window.say(filler(4000, turn));
    assert.ok(scene.api.requests.slice(-6).every(({ inputTokens }) => inputTokens < 8000));
  });

  it('gives up clearly when trimming does not help, and goes on afterwards', async () => {
    const window = await scene.open();
    for (let turn = 1; turn <= 12; turn++) await window.say(filler(4000, turn));
    scene.api.respondWith(() => ({ status: 400, message: 'prompt is too long' }));
    await window.say('more');
    assert.match(window.status.alert.text, /too long, and trimming did not help/);
    assert.equal(scene.api.requests.length, 12 + 4);
    scene.api.respondWith(() => 'Fine.');
    await window.say('and now');
    assert.equal(window.replies.at(-1), 'Fine.');
  });

  it('counts from the reported usage, cached input included, and prices a known model', async () => {
    const window = await scene.open();
    const usage = {
      input_tokens: 10,
      cache_read_input_tokens: 60_000,
      cache_creation_input_tokens: 20_000,
      output_tokens: 500,
    };
    scene.api.script({ text: 'Yes.', usage });
    await window.say('one');
    const { tokens, estimated, cacheShare, costs } = window.status.meter;
    assert.deepEqual(
      [tokens, estimated, cacheShare.toFixed(2), costs.conversation.dollars.toFixed(3)],
      [80_510, false, '0.75', '0.091'],
    );
    await window.change({ model: 'text-only' });
    await window.say('two');
    assert.equal(window.status.meter.costs.reply.dollars, undefined);
  });

  it('marks the cache for an hour, for five minutes or not at all', async () => {
    const window = await scene.open();
    const markers = [];
    for (const cache of ['1h', '5m', 'off']) {
      await window.change({ cache });
      await window.say(cache);
      markers.push(scene.sent.messages.at(-1).content.at(-1).cache_control);
    }
    assert.deepEqual(markers, [{ type: 'ephemeral', ttl: '1h' }, { type: 'ephemeral' }, undefined]);
  });
});

describe('the budget with dense text', () => {
  const scene = chatScene({ tokensPerByte: 0.4 });

  it('holds after a switch of model, and after a tiny request', async () => {
    const window = await scene.open({ settings: { 'context.maxTokens': 40_000 } });
    for (let turn = 1; turn <= 9; turn++) await window.say(filler(10_000, turn));
    await window.askAlone('aside');
    await window.settled();
    await window.change({ model: 'claude-opus-5-6' });
    await window.say(filler(20_000));
    assert.ok(scene.api.requests.every(({ inputTokens }) => inputTokens <= 40_000));
    assert.equal(trims(window).length, 1);
  });
});
