import assert from 'node:assert/strict';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { blocksOf, chatScene, filler, turnsOf } from '../../support/chat-scene.mjs';

const trim = async (window) => {
  await trimNow(window.session);
  await window.settled();
};
const recallOf = (query) => ({ tools: [{ name: 'recall', input: { query } }] });
const results = (body) => blocksOf(body, 'tool_result');

describe('steering', () => {
  const scene = chatScene();

  it('leaves an exchange out, and takes it back in', async () => {
    const window = await scene.open();
    for (const text of ['one', 'two', 'three']) await window.say(text);
    const { id } = window.exchanges[1];
    await window.do({ type: 'leave-out', id, on: true });
    await window.say('four');
    assert.doesNotMatch(scene.sentText, /two|Reply 2/);
    assert.equal(window.exchanges[1].leftOut, 'by-user');
    await window.do({ type: 'leave-out', id, on: false });
    await window.say('five');
    assert.equal(scene.sent.messages.length, 9);
  });

  it('asks for a new last reply, and shows the old one if none comes', async () => {
    const window = await scene.open();
    await window.say('one');
    scene.api.script({ status: 401 }, 'Better.');
    await window.do({ type: 'try-again' });
    assert.deepEqual(window.replies, ['Reply 1.']);
    await window.do({ type: 'action', action: 'retry' });
    assert.deepEqual(scene.sent, scene.api.requests[0].body);
    await window.say('two');
    assert.deepEqual(turnsOf(scene.sent)[1], ['assistant', 'Better.']);
  });

  it('keeps sending the earlier reply when Try again comes to nothing', async () => {
    const window = await scene.open();
    await window.say('one');
    scene.api.script({ status: 401 });
    await window.do({ type: 'try-again' });
    await window.say('two');
    assert.deepEqual(turnsOf(scene.sent)[1], ['assistant', 'Reply 1.']);
  });

  it('does not retry a message that is left out meanwhile', async () => {
    const window = await scene.open({ realPauses: true });
    scene.api.script({ status: 429, headers: { 'retry-after': '50' } });
    await window.type('one');
    await window.until(() => window.status.activity);
    await window.do({ type: 'leave-out', id: window.exchanges[0].id, on: true });
    assert.equal(scene.api.requests.length, 1);
  });

  it('lets a failure take the place of an earlier objection', async () => {
    const window = await scene.open();
    const gate = scene.api.gate('end');
    scene.api.script({ text: 'One.', gate }, { status: 401 });
    await window.type('one');
    await window.type('two');
    await trimNow(window.session);
    await window.until(() => /has to wait/.test(window.status.alert?.text));
    gate.release();
    await window.settled();
    assert.match(window.status.alert.text, /API key/);
  });

  it('takes the last exchange back into the box', async () => {
    const window = await scene.open();
    await window.say('a tpyo');
    await window.do({ type: 'take-back' });
    assert.equal(window.screen.told.find(({ type }) => type === 'restore-text').text, 'a tpyo');
    await window.say('a typo');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'a typo']]);
  });

  it('asks one question alone, which never joins the context', async () => {
    const window = await scene.open();
    await window.say('one');
    scene.api.script({ text: 'Half', stop: 'max_tokens' });
    await window.askAlone('aside');
    await window.settled();
    assert.deepEqual(turnsOf(scene.sent), [['user', 'aside']]);
    assert.equal(window.exchanges[1].reply.canContinue, false);
    await window.say('two');
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['one', 'Reply 1.', 'two'],
    );
  });

  it('trims on demand, or says why it cannot', async () => {
    const window = await scene.open();
    await window.say(filler(2000));
    await trim(window);
    assert.match(window.status.alert.text, /nothing to trim/);
    for (let turn = 2; turn <= 6; turn++) await window.say(filler(2000, turn));
    const before = window.status.meter.tokens;
    await trim(window);
    assert.ok(window.status.meter.tokens < before * 0.7 && window.status.trimmedThrough >= 3);
  });

  it('previews each piece with its tokens, and what is not sent and why', async () => {
    const window = await scene.open();
    for (const text of ['one', 'two']) await window.say(text);
    await window.do({ type: 'leave-out', id: window.exchanges[0].id, on: true });
    await window.do({ type: 'draft', text: 'three' });
    await window.do({ type: 'action', action: 'context' });
    const { sent, notSent, tokens } = window.screen.preview;
    assert.deepEqual(
      sent.slice(2).map(({ label }) => label),
      ['Date', 'Turn 2: you', 'Turn 2: assistant', 'Turn 3: you'],
    );
    assert.ok(Math.abs(sent.reduce((sum, part) => sum + part.tokens, 0) - tokens) <= sent.length);
    assert.deepEqual(
      notSent.map(({ label }) => label),
      ['Turn 1: one', 'Thinking in 1 response'],
    );
  });

  describe('with recall', () => {
    async function withTrimmedFact() {
      const window = await scene.open({ settings: { 'context.policy': 'recent' } });
      await window.say('The staging database is called marmoset.');
      for (let turn = 2; turn <= 4; turn++) await window.say(filler(2000, turn));
      await trim(window);
      return window;
    }

    it('finds a trimmed passage, shows the call and keeps it in the history', async () => {
      const window = await withTrimmedFact();
      scene.api.script(recallOf('staging database'), 'Found.');
      await window.say('what was it called?');
      assert.match(
        window.exchanges.at(-1).reply.parts.find(({ kind }) => kind === 'tool').result,
        /marmoset/,
      );
      await window.say('and again?');
      assert.match(results(scene.sent)[0].content, /1.*The staging database is called marmoset\./s);
    });

    for (const intent of [{ type: 'leave-out', on: true }, { type: 'delete' }]) {
      it(`takes an earlier result's copy away on ${intent.type}`, async () => {
        const window = await withTrimmedFact();
        scene.api.script(recallOf('staging database'), 'Found.', recallOf('staging database'), 'Gone.');
        await window.say('what was it called?');
        await window.do({ ...intent, id: window.conversation.exchanges[0].id });
        assert.doesNotMatch(JSON.stringify(window.exchanges.at(-1)), /marmoset/);
        await window.say('and again?');
        assert.equal(results(scene.sent).length, 2);
        assert.doesNotMatch(scene.sentText, /marmoset/);
      });
    }
  });
});

describe('the tool loop', () => {
  const scene = chatScene();

  it('answers malformed input and unknown tools with a tool error', async () => {
    const window = await scene.open();
    scene.api.script({
      tools: [{ name: 'recall', input: { query: 7 } }, { name: 'recall', json: '{"que' }, { name: 'launch' }],
    });
    await window.say('one');
    assert.deepEqual(
      results(scene.sent).map(({ is_error }) => is_error),
      [true, true, true],
    );
  });

  it('ends in an answer after twelve rounds', async () => {
    const window = await scene.open();
    scene.api.respondWith(() => recallOf('more'));
    await window.say('one');
    assert.deepEqual([scene.api.requests.length, scene.sent.tool_choice], [13, { type: 'none' }]);
    assert.deepEqual(window.replies, ['An answer without tools.']);
  });

  it('caps results to the room that is left, and ends in an answer when none is', async () => {
    const folder = scene.makeFolder('large', { 'a.txt': `${filler(100)} 🚀\n`.repeat(1000) });
    const window = await scene.open({ folder, settings: { 'context.maxTokens': 3000 } });
    scene.api.respondWith(() => ({ tools: [{ name: 'read_file', input: { path: 'a.txt' } }] }));
    await window.say('read it all');
    assert.ok(scene.api.requests.every(({ inputTokens }) => inputTokens <= 3000));
    assert.ok(results(scene.sent)[0].content.length > 4000);
    assert.deepEqual(window.replies, ['An answer without tools.']);
  });

  it('sends the question and the finished calls after Stop in mid-call', async () => {
    const window = await scene.open();
    const { workspace } = window.chat;
    const { search } = workspace;
    const stopped = new Promise((resolve) => {
      workspace.search = (input, limits) => {
        resolve(window.act({ type: 'stop' }));
        return search(input, limits);
      };
    });
    scene.api.script({
      tools: [{ name: 'list_files' }, { name: 'search_workspace', input: { query: 'x' } }],
    });
    await window.type('the question');
    await stopped;
    await window.say('go on');
    assert.deepEqual(
      results(scene.sent).map(({ is_error }) => is_error),
      [undefined, true],
    );
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['the question', '', 'go on'],
    );
  });

  it('begins the reply again when the past changes under an open call', async () => {
    const window = await scene.open();
    await window.say('one');
    const gate = scene.api.gate('end');
    scene.api.script({ ...recallOf('x'), gate }, 'Afresh.');
    await window.type('two');
    await gate.reached;
    await window.act({ type: 'leave-out', id: window.exchanges[0].id, on: true });
    gate.release();
    await window.settled();
    assert.deepEqual([turnsOf(scene.sent), window.replies[1]], [[['user', 'two']], 'Afresh.']);
  });
});
