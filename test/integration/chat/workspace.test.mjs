import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { mock } from 'node:test';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { blocksOf, chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';
import { imageAttachment } from '../../support/image.mjs';

const IMAGE = { type: 'attach-image', image: imageAttachment('dot.png') };
const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');

describe('the chat in a workspace', () => {
  const scene = chatScene();
  const write = (name, content) => fs.writeFileSync(path.join(scene.folder, name), content);
  const trim = (window) => trimNow(window.session);

  it('sends an attachment as it was when attached, with that message only', async () => {
    write('build.log', Buffer.from('\ufeffbuild ok\r\n', 'utf16le'));
    const window = await scene.open();
    const before = window.status.meter.tokens;
    await window.do({ type: 'attach-mention', value: 'build.log' });
    assert.ok(window.status.attachments[0].tokens > 0 && window.status.meter.tokens > before);
    write('build.log', 'changed');
    await window.say('see this');
    await window.say('and?');
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => text),
      ['<attachment name="build.log">\nbuild ok\n</attachment>\nsee this', 'Reply 1.', 'and?'],
    );
  });

  it('cuts a huge log visibly, and keeps the earlier turns', async () => {
    write('huge.log', 'a line of the log\n'.repeat(450_000));
    const window = await scene.open();
    for (let turn = 1; turn <= 5; turn++) await window.say(`turn ${turn}`);
    await window.do({ type: 'attach-mention', value: 'huge.log' });
    assert.equal(window.status.attachments[0].remark, 'cut to fit');
    await window.say('see this');
    assert.equal(scene.sent.messages.length, 11);
  });

  it('refuses a binary file, and goes on', async () => {
    write('notes.txt', Buffer.from('504b03041400000008000000', 'hex'));
    const window = await scene.open();
    await window.do({ type: 'attach-mention', value: 'notes.txt' });
    assert.match(window.status.alert.text, /binary/);
    await window.say('never mind');
    assert.deepEqual([turnsOf(scene.sent), window.status.alert], [[['user', 'never mind']], null]);
  });

  it('refuses an image for a model that reads none, and sends it no earlier one', async () => {
    const window = await scene.open();
    await window.do(IMAGE);
    await window.say('look');
    assert.equal(blocksOf(scene.sent, 'image').length, 1);
    await window.change({ model: 'text-only' });
    await window.do(IMAGE);
    assert.equal(await window.say('look again'), false);
    assert.match(window.status.alert.text, /cannot read images/);
    await window.do({ type: 'remove-attachment', index: 0 });
    await window.say('text then');
    assert.equal(blocksOf(scene.sent, 'image').length, 0);
  });

  it('does not send an image again that the server refused', async () => {
    const window = await scene.open();
    await window.do(IMAGE);
    scene.api.script({ status: 400, message: 'messages.0.content.1.image.source: Could not process image' });
    await window.say('look');
    await window.say('plain');
    assert.deepEqual(
      scene.api.requests.map(({ body }) => blocksOf(body, 'image').length),
      [1, 0, 0],
    );
    assert.match(window.exchanges[0].attachments[0].remark, /refused/);
  });

  it('keeps a search and its result in later requests', async () => {
    write('a.ts', 'const heron = 1;\n');
    const window = await scene.open();
    scene.api.script('Hi.', { tools: [{ name: 'search_workspace', input: { query: 'heron' } }] });
    for (const text of ['one', 'search', 'three', 'what did you find?']) await window.say(text);
    assert.deepEqual(blocksOf(scene.sent, 'tool_use')[0].input, { query: 'heron' });
    assert.match(blocksOf(scene.sent, 'tool_result')[0].content, /a\.ts:1: ?const heron/);
  });

  it('keeps the project instructions through Delete and a trim, and only offers a change', async () => {
    write('AGENTS.md', '\ufeffUse tabs.\r\nAlways.\r\n');
    const window = await scene.open();
    for (let turn = 1; turn <= 4; turn++) await window.say(filler(1000, turn));
    assert.match(window.screen.items[0].title, /AGENTS\.md/);
    await window.do({ type: 'delete', id: window.exchanges[0].id });
    await trim(window);
    write('AGENTS.md', 'Use spaces.');
    await window.say('next');
    assert.match(turnsOf(scene.sent)[0][1], /^<project-instructions>.*\nUse tabs\.\nAlways\.\n/s);
    assert.doesNotMatch(JSON.stringify(scene.sent.system), /tabs/);
    await window.do({ type: 'action', action: window.status.notices[0].buttons[0].action });
    await window.say('now');
    assert.deepEqual(
      [/Use spaces/.test(scene.sentText), /Use tabs/.test(scene.sentText), window.status.notices],
      [true, false, []],
    );
  });

  it('takes in the instructions when the first message could not leave', async () => {
    write('AGENTS.md', 'Use tabs.');
    const window = await scene.open();
    const { inputs } = window.session;
    mock.method(inputs, 'server', async () => undefined);
    await window.say('one');
    assert.match(window.status.alert.text, /not connected/);
    inputs.server.mock.restore();
    await window.say('two');
    assert.match(turnsOf(scene.sent)[0][1], /Use tabs.*one\ntwo$/s);
  });

  it('has no workspace tools or instructions once trust is gone', async () => {
    write('AGENTS.md', 'Use tabs.');
    const window = await scene.open();
    await window.say('one');
    window.files.state.trusted = false;
    scene.api.script({ tools: [{ name: 'read_file', input: { path: 'AGENTS.md' } }] });
    await window.say('two');
    assert.deepEqual(
      scene.sent.tools.map(({ name }) => name),
      ['recall', 'read_turns', 'timeline'],
    );
    assert.doesNotMatch(scene.sentText, /Use tabs/);
  });

  it('tells the model once what was applied, and makes it one line behind a cut', async () => {
    const window = await scene.open();
    scene.api.script('```ts\nconst HERON_LIMIT = 4711;\n```');
    await window.say('write the limit');
    await window.do({
      type: 'use-code',
      how: 'insert',
      id: window.exchanges[0].id,
      code: 'const HERON_LIMIT = 4711;',
      language: 'ts',
    });
    assert.equal(window.exchanges[0].applied, 'src/app.ts');
    for (let turn = 2; turn <= 4; turn++) await window.say(filler(2000, turn));
    assert.deepEqual(
      turnsOf(scene.sent).map(([, text]) => /applied.*src\/app\.ts/.test(text)),
      [false, false, true, false, false, false, false],
    );
    await trim(window);
    await window.say('next');
    assert.match(turnsOf(scene.sent)[0][1], /src\/app\.ts/);
    assert.doesNotMatch(scene.sentText, /HERON_LIMIT/);
  });

  it('says nothing of an applied mark that was removed', async () => {
    const window = await scene.open();
    await window.say('write it');
    const { id } = window.exchanges[0];
    await window.do({ type: 'use-code', how: 'insert', id, code: 'x', language: 'ts' });
    await window.do({ type: 'unmark-applied', id });
    await window.say('next');
    assert.doesNotMatch(scene.sentText, /applied/);
  });

  for (const [answer, isSent, hasSecret] of [
    [undefined, false, false],
    ['mask', true, false],
    ['send', true, true],
  ]) {
    it(`says where a secret is before storing it, and obeys ${answer ?? 'cancel'}`, async () => {
      write('config.ts', `// settings\nconst token = "${SECRET}";\n`);
      const window = await scene.open();
      window.answers.secrets = answer;
      await window.do({ type: 'attach-mention', value: 'config.ts' });
      await window.do({ type: 'draft', text: `use ${SECRET}` });
      assert.equal(await window.say(`use ${SECRET}`), isSent);
      assert.match(window.asked[0][1].join('\n'), /^Line 1 of the message: .*\nLine 2 of config\.ts: /);
      await window.store.flush();
      const everywhere = [
        storedText(scene.root),
        window.options.memento.json,
        JSON.stringify(scene.api.requests.map(({ body }) => body)),
      ];
      assert.deepEqual(
        everywhere.map((text) => text.includes(SECRET)),
        [hasSecret, hasSecret, hasSecret],
      );
    });
  }
});
