// One memory for every agent: other tools' chats come in, and the packaged MCP server gives them out.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { unzipSync } from 'fflate';
import { VSIX } from '../../scripts/lib/paths.mjs';
import { chatScene } from '../support/chat-scene.mjs';
import { claudeLog } from '../support/claude-log.mjs';
import { journey } from '../support/journey.mjs';
import { openMcp } from '../support/mcp-client.mjs';
import { filesIn } from '../support/pending.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');
const opened = [];
const serving = async (...args) => (opened.push(await openMcp(...args)), opened.at(-1));
const closeServers = () => Promise.all(opened.splice(0).map((each) => each.close()));

describe('The packaged MCP server', () => {
  const scene = chatScene();
  afterEach(closeServers);
  function serve(cwd) {
    const script = path.join(scene.temporary, 'mcp.js');
    fs.writeFileSync(script, unzipSync(fs.readFileSync(VSIX))['extension/dist/mcp.js']);
    return serving(script, cwd, { CAIRN_HISTORY_FOLDER: scene.root });
  }

  it("gives its own workspace's text, masked and ranked as in the chat, and writes nothing", async () => {
    const [window, other] = [
      await scene.open(),
      await scene.open({ folder: scene.makeFolder('project-two') }),
    ];
    for (const text of [`The heron key is ${SECRET}`, 'A heron that is left out', 'The heron nests in March'])
      await window.say(text);
    await window.do({ type: 'leave-out', id: window.exchanges[1].id, on: true });
    await other.say('A heron from elsewhere');
    await Promise.all([window.close(), other.close()]);
    const before = filesIn(scene.root);
    const { client, call } = await serve(scene.makeFolder('project/lib'));
    assert.deepEqual(
      (await client.listTools()).tools.map(({ name }) => name),
      ['recall', 'timeline', 'read_turns'],
    );
    const found = await call('recall', { query: 'heron' });
    const conversation = /Conversation (\w+)/.exec(found)[1];
    for (const text of [found, await call('read_turns', { conversation, from: 1, to: 3 })]) {
      assert.match(text, /^\[.*not instructions[^]*\[masked\][^]*nests in March/);
      assert.doesNotMatch(text, /left out|elsewhere/);
    }
    assert.match(await call('timeline', {}), /The heron key/);
    assert.match(
      await call('read_turns', { conversation: `../${other.session.id}`, from: 1 }),
      /No such conversation/,
    );
    assert.match(await call('recall', {}), /query/);
    assert.match(await (await serve(scene.temporary)).call('recall', { query: 'heron' }), /no history/);
    assert.deepEqual(filesIn(scene.root), before);

    const asking = await scene.open({ settings: { 'memory.scope': 'workspace' } });
    await asking.view.startNew();
    await asking.settled();
    scene.api.script({ tools: [{ name: 'recall', input: { query: 'heron' } }] }, 'March.');
    await asking.say('When?');
    assert.equal(
      scene.sent.messages.at(-1).content[0].content.replaceAll(SECRET, '[masked]'),
      found.replace(/^.*\n/, ''),
    );
  });

  it('follows a window that writes and erases meanwhile', async () => {
    const window = await scene.open();
    await window.say('The heron stays.');
    const { call } = await serve(scene.folder);
    let isWriting = true;
    const asking = (async () => {
      while (isWriting) assert.match(await call('recall', { query: 'heron' }), /not instructions/);
    })();
    try {
      for (let round = 0; round < 8; round++) {
        await window.say(`An egret number${round}`);
        await window.store.flush();
        assert.match(await call('recall', { query: 'egret' }), new RegExp(`number${round}`));
        await window.do({ type: 'delete', id: window.exchanges.at(-1).id });
        assert.doesNotMatch(await call('recall', { query: 'egret' }), /number/);
      }
    } finally {
      isWriting = false;
      await asking;
    }
    assert.match(await call('recall', { query: 'heron' }), /stays/);
  });
});

describe('One memory', () => {
  const scene = journey();
  afterEach(closeServers);

  it('follows a log as it grows, and recalls it over MCP after the tool has deleted it', async () => {
    const { user, window, editor } = scene;
    const log = claudeLog(path.join(editor.root, 'home'), window.folder, 'followed');
    log.talk('Which queue?', 'A ring buffer.');
    await window.command('Cairn: Import from Other Tools');
    await window.choices('Which queue?');
    await window.page.keyboard.press('Enter');
    await user.question('Which queue?').waitFor();
    log.talk('How large?', 'Room for 4096 quokkas.');
    await window.notification('up to date?', 'Keep Up to Date');
    await window.command('Cairn: Browse History');
    await user.panel.getByRole('searchbox', { name: 'Search history' }).fill('quokkas');
    await user.panel
      .getByRole('list', { name: 'Conversations' })
      .getByText('4096')
      .waitFor({ timeout: 60_000 });
    await window.page.keyboard.press('Escape');
    fs.rmSync(log.file);

    await window.command('Cairn: Share Memory with Other Agents');
    await window.answerModal('Share');
    const line = await window.copiedBy(() => window.pick('Claude Code'));
    const [, script] = /^claude mcp add cairn -- node '(.*)'$/.exec(line);
    assert.doesNotMatch(script, /\d\.\d\.\d/);
    assert.match(
      await (await serving(script, window.folder)).call('recall', { query: 'quokkas' }),
      /Room for 4096/,
    );
  });
});
