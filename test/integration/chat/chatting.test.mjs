import assert from 'node:assert/strict';
import { blocksOf, chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';

describe('chatting', () => {
  const scene = chatScene();

  it('sends the whole conversation as turns, with the text as typed', async () => {
    const window = await scene.open();
    await window.say('why is List<Item> empty');
    await window.say('  and now?\n');
    assert.deepEqual(turnsOf(scene.sent), [
      ['user', 'why is List<Item> empty'],
      ['assistant', 'Reply 1.'],
      ['user', '  and now?\n'],
    ]);
    assert.deepEqual(window.replies, ['Reply 1.', 'Reply 2.']);
    assert.equal(window.exchanges[0].text, 'why is List<Item> empty');
  });

  it('has the message on disk before the request arrives', async () => {
    const window = await scene.open();
    scene.api.script(() => (storedText(scene.root).includes('codename heron') ? 'saved' : 'not saved'));
    await window.say('codename heron');
    assert.deepEqual(window.replies, ['saved']);
  });

  it('asks "hello" with all its tools in under 6,000 bytes', async () => {
    await (await scene.open()).say('hello');
    assert.deepEqual(scene.sent.tools.map(({ name }) => name).sort(), [
      'list_files',
      'propose_delete',
      'propose_edit',
      'propose_rename',
      'read_file',
      'read_git',
      'read_turns',
      'recall',
      'search_workspace',
      'timeline',
    ]);
    assert.ok(scene.api.requests[0].bytes < 6000);
  });

  it('keeps workspaces apart', async () => {
    await (await scene.open()).say('codename heron');
    const other = await scene.open({ folder: scene.makeFolder('other') });
    await other.say('hello');
    assert.doesNotMatch(scene.sentText, /heron/);
    assert.deepEqual(
      (await other.store.list()).map(({ title }) => title),
      ['hello'],
    );
  });

  it('shows thinking, and sends it back with its signature after a reload', async () => {
    let window = await scene.open();
    scene.api.script({ thinking: 'Let me see.', text: 'Yes.', redacted: true });
    await window.say('one');
    assert.deepEqual(window.exchanges[0].reply.parts[0], { kind: 'thinking', text: 'Let me see.' });
    window = await scene.reload(window);
    await window.say('two');
    assert.deepEqual(
      scene.sent.messages[1].content.map(({ type }) => type),
      ['thinking', 'redacted_thinking', 'text'],
    );
  });

  it('sends nothing for a blank message, and no blank turn after an early Stop', async () => {
    const window = await scene.open();
    const gate = scene.api.gate('start');
    scene.api.script({ text: 'never', gate });
    await window.type('first');
    await gate.reached;
    await window.do({ type: 'stop' });
    assert.equal(await window.say(' \n\t '), false);
    await window.say('again');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'first\nagain']]);
    assert.equal(scene.api.requests.length, 2);
  });

  it('keeps the text that came before Stop, and sends it', async () => {
    const window = await scene.open();
    scene.api.script({ text: 'Hello world', gate: scene.api.gate('text', 5) });
    await window.type('one');
    await window.until(() => window.replies[0] === 'Hello');
    assert.equal(window.exchanges[0].reply.state, 'streaming');
    await window.do({ type: 'stop' });
    assert.equal(window.exchanges[0].reply.state, 'stopped');
    await window.say('two');
    assert.deepEqual(turnsOf(scene.sent)[1], ['assistant', 'Hello']);
  });

  it('never sends thinking that Stop left unsigned', async () => {
    let window = await scene.open();
    scene.api.script({ thinking: 'Half a thought', text: 'never', gate: scene.api.gate('thinking', 4) });
    await window.type('one');
    await window.until(() => window.exchanges[0]?.reply?.parts.length);
    await window.do({ type: 'stop' });
    window = await scene.reload(window);
    await window.say('two');
    assert.deepEqual(blocksOf(scene.sent, 'thinking'), []);
  });

  it('shapes the request by the settings, within what the model supports', async () => {
    const window = await scene.open({
      settings: { effort: 'high', maxOutputTokens: 100_000, instructions: 'Speak like a pirate.' },
    });
    await window.say('one');
    assert.deepEqual([scene.sent.output_config, scene.sent.max_tokens], [{ effort: 'high' }, 100_000]);
    assert.match(scene.sent.system[0].text, /Speak like a pirate\.$/);
    await window.change({ model: 'claude-haiku-4-5' });
    await window.say('two');
    assert.deepEqual(
      [scene.sent.thinking, scene.sent.output_config, scene.sent.max_tokens],
      [undefined, undefined, 50_000],
    );
  });

  it('retires the earlier thinking, and only that, when the instructions change', async () => {
    const window = await scene.open();
    await window.say('one');
    await window.change({ instructions: 'Be brief.' });
    await window.say('two');
    assert.equal(blocksOf(scene.sent, 'thinking').length, 0);
    await window.say('three');
    assert.equal(blocksOf(scene.sent, 'thinking').length, 1);
  });

  it('tells a new date in the new turn, and leaves the earlier turns as they were', async () => {
    const window = await scene.open();
    await window.say(filler(4000));
    window.clock.today = '2026-03-10';
    await window.say('good morning');
    assert.match(scene.sent.messages[0].content[0].text, /2026-03-09/);
    assert.match(scene.sent.messages[2].content[0].text, /2026-03-10/);
    assert.ok(scene.api.requests[1].usage.cache_read_input_tokens > 1000);
  });

  it('sends a message of 30,000 characters whole', async () => {
    const text = filler(30_000);
    await (await scene.open()).say(text);
    assert.deepEqual(turnsOf(scene.sent), [['user', text]]);
  });

  it('refuses a message larger than the budget at once, with its size and the limit', async () => {
    const window = await scene.open();
    assert.equal(await window.say(filler(1_000_000)), false);
    assert.match(window.status.alert.text, /about 315,00\d tokens.*limit of 150,000 tokens/);
    assert.deepEqual([scene.api.requests.length, window.conversation.entries.length], [0, 0]);
    await window.say('short');
    assert.equal(window.status.alert, null);
  });

  it('stores and sends only well-formed text', async () => {
    await (await scene.open()).say('half a rocket \ud83d');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'half a rocket \ufffd']]);
  });

  it('keeps a draft for each conversation, over a reload', async () => {
    let window = await scene.open();
    await window.say('one');
    const first = window.screen.conversation;
    await window.do({ type: 'draft', text: 'line 1\nline 2' });
    await window.do({ type: 'action', action: 'new' });
    assert.equal(window.screen.draft, '');
    await window.do({ type: 'open-conversation', id: first });
    window = await scene.reload(window);
    assert.equal(window.screen.draft, 'line 1\nline 2');
  });

  it('comes back to a draft that was left in an empty conversation', async () => {
    const window = await scene.open();
    await window.say('one');
    const first = window.screen.conversation;
    await window.do({ type: 'action', action: 'new' });
    await window.do({ type: 'draft', text: 'a long prompt' });
    await window.do({ type: 'open-conversation', id: first });
    await window.do({ type: 'action', action: 'new' });
    assert.equal(window.screen.draft, 'a long prompt');
  });

  it('opens only web and mail links', async () => {
    const window = await scene.open();
    const urls = [
      'command:cairn.clear',
      'javascript:1',
      'file:///a',
      'vscode://x',
      'https://example.com/',
      'mailto:a@example.com',
    ];
    for (const url of urls) await window.act({ type: 'open-link', url });
    assert.deepEqual(
      window.asked.map(([, url]) => url),
      urls.slice(-2),
    );
  });

  it('logs request ids and failures, and no text or key', async () => {
    const window = await scene.open({ key: 'made-up-key' });
    scene.api.script('an answer', { status: 400, message: 'cannot take "a question"' });
    await window.say('a question');
    await window.say('a question');
    assert.match(window.logged.join('\n'), /req_1 done.*\n.*failed \(invalid, status 400\)/);
    assert.doesNotMatch(window.logged.join('\n'), /question|answer|made-up-key/);
  });
});

describe('how a reply ends', () => {
  const scene = chatScene();
  const endings = {
    'an empty reply': [{ text: '', thinking: false }, /empty reply/],
    'a reply of thinking alone': [{ text: '' }, /empty reply/],
    'an unknown stop reason': [{ text: 'Some.', stop: 'sunspots' }, /does not know: sunspots/],
    'a full window': [{ text: 'Some', stop: 'model_context_window_exceeded' }, /window is full/],
    'a call that was cut off': [
      { tools: [{ name: 'read_file', json: '{"path":"src/ab' }], stop: 'max_tokens' },
      /Cut off/,
    ],
  };
  for (const [name, [reply, remark]] of Object.entries(endings)) {
    it(`tells of ${name}, and goes on`, async () => {
      const window = await scene.open();
      scene.api.script(reply);
      await window.say('one');
      assert.match(window.exchanges[0].reply.remark, remark);
      await window.say('two');
      assert.equal(window.replies[1], 'Reply 2.');
    });
  }

  it('keeps text that the output limit cut off, and continues it', async () => {
    const window = await scene.open();
    scene.api.script({ text: 'The first half', stop: 'max_tokens' });
    await window.say('one');
    assert.equal(window.exchanges[0].reply.canContinue, true);
    await window.do({ type: 'continue' });
    assert.deepEqual(turnsOf(scene.sent)[1], ['assistant', 'The first half']);
    assert.match(turnsOf(scene.sent)[2][1], /^Continue/);
  });

  it('visibly leaves out a message that the model refused', async () => {
    const window = await scene.open();
    scene.api.script({
      text: 'Partial',
      stop: 'refusal',
      stopDetails: { type: 'refusal', category: 'cyber', explanation: null },
    });
    await window.say('dubious');
    assert.equal(window.exchanges[0].leftOut, 'refused');
    assert.match(window.exchanges[0].reply.remark, /refused.*cyber/);
    assert.deepEqual(window.replies, ['']);
    await window.say('harmless');
    assert.deepEqual(turnsOf(scene.sent), [['user', 'harmless']]);
  });
});
