import assert from 'node:assert/strict';
import { blocksOf, chatScene, storedText, turnsOf } from '../../support/chat-scene.mjs';
import { cardWith, edit, filesIn } from '../../support/pending.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');
const FAILED = {
  kind: 'tests',
  tests: 'npm test',
  passed: false,
  run: { command: 'npm test', folder: 'api' },
};

describe('what Cairn runs', () => {
  const scene = chatScene();
  const lastTurn = () => turnsOf(scene.sent).at(-1)[1];
  const run = (window, code) => window.act({ type: 'run', id: window.exchanges[0].id, code, language: 'sh' });
  async function offering(options) {
    const window = await scene.open(options);
    scene.api.script('```sh\nnpm start\n```');
    await window.say('how?');
    return window;
  }

  it('is a block, once for a double click, and its masked output goes without the draft', async () => {
    const window = await offering();
    await window.do({ type: 'draft', text: 'half a thought' });
    assert.deepEqual(window.runs, []);
    const clicks = Promise.all([run(window, 'npm start'), run(window, 'npm start')]);
    await window.until(() => window.status.running.length > 0);
    window.runs[0].end(2, `refused ${SECRET}`);
    await clicks;
    await window.settled();
    assert.match(lastTurn(), /\$ npm start\nrefused \[masked\]\n\[Exit code 2\.\]/);
    assert.deepEqual(
      [window.runs.length, window.status.running, window.screen.draft],
      [1, [], 'half a thought'],
    );
    assert.ok(!storedText(scene.root).includes(SECRET));
  });

  it('can send what it has so far, and sends nothing when it is stopped', async () => {
    const window = await offering();
    const click = run(window, 'npm start');
    const [{ id }] = await window.until(() => window.status.running.length > 0 && window.status.running);
    window.runs[0].output = 'listening';
    await window.do({ type: 'running', id, how: 'send' });
    assert.match(lastTurn(), /listening\n\[Still running\.\]/);
    await window.do({ type: 'running', id, how: 'stop' });
    await click;
    assert.equal(scene.api.requests.length, 2);
  });

  it('is nothing in an untrusted workspace', async () => {
    const window = await offering({ trusted: false });
    await run(window, 'npm start');
    assert.deepEqual([window.status.canRun, window.runs], [false, []]);
  });

  it('is nothing from a file, whatever its times say', async () => {
    const source = await offering();
    await source.chat.milestones.notice(FAILED);
    scene.api.script({ tools: [edit('a.js', '', 'one')] }, 'Done.');
    await source.say('fix it');
    const window = await scene.open({ folder: scene.makeFolder('other') });
    const { id } = await window.store.adopt(
      { id: source.session.id, entries: source.conversation.entries },
      { persist: true, arrivedAt: Date.now() },
    );
    await window.view.open(id);
    await window.settled();
    await run(window, 'npm start');
    assert.deepEqual(
      [window.exchanges[0].isImported, window.status.failingTests, window.runs],
      [true, null, []],
    );
  });

  for (const exitCode of [0, 1])
    it(`is the failed test after Apply and test, also after a reload, and exit code ${exitCode} sends ${exitCode ? 'the output' : 'nothing'}`, async () => {
      let window = await offering();
      await window.chat.milestones.notice(FAILED);
      scene.api.script({ tools: [edit('a.js', '', 'one')] }, 'Done.');
      await window.say('fix it');
      window = await scene.reload(window);
      assert.equal(window.status.failingTests, 'npm test');
      const { id, rows } = cardWith(window);
      const click = window.do({ type: 'edits', how: 'test', id, edits: rows[0].edits });
      const [test] = await window.until(() => window.runs.length > 0 && window.runs);
      assert.deepEqual([test.order, filesIn(scene.folder)], [FAILED.run, { 'a.js': 'one' }]);
      test.end(exitCode, 'the report');
      await click;
      assert.equal(/applied.*the report/s.test(lastTurn()), exitCode === 1);
    });

  it('is never a test command with a secret, which is not stored', async () => {
    const window = await offering();
    await window.chat.milestones.notice({ ...FAILED, run: { command: `TOKEN=${SECRET} npm test` } });
    await window.store.flush();
    assert.match(storedText(scene.root), /tests-failed/);
    assert.ok(!storedText(scene.root).includes(SECRET));
  });

  it("is an editor's tool only when ticked, and once, with a masked and capped result", async () => {
    const window = await scene.open();
    const inputs = [];
    const invoke = (input) => (inputs.push(input), `${SECRET} ${'7f3a9c1e '.repeat(30_000)}`);
    const calling = (name) => (
      scene.api.script({ tools: [{ name, input: { id: 4 } }] }, 'Done.'),
      window.say('look')
    );
    await calling('tracker');
    assert.match(blocksOf(scene.sent, 'tool_result')[0].content, /no tool named/);
    window.tools.push(
      { name: 'tracker', invoke },
      { name: 'read_file', invoke },
      { name: 'my.tool', invoke },
    );
    await calling('tracker');
    const { content } = blocksOf(scene.sent, 'tool_result')[1];
    assert.deepEqual(inputs, [{ id: 4 }]);
    assert.ok(
      content.startsWith('[masked] 7f3a') && content.endsWith('did not fit.]') && content.length <= 40_000,
    );
    const names = scene.sent.tools.map(({ name }) => name);
    assert.ok(new Set(names).size === names.length && names.every((name) => /^[\w-]+$/.test(name)));
  });

  it('gives a message that is sent during tool calls to the next round', async () => {
    const window = await scene.open();
    const gate = scene.api.gate('text', 3);
    scene.api.script(
      { text: 'Looking.', tools: [{ name: 'list_files', input: {} }], gate },
      'Only in lib, then.',
    );
    await window.type('find it');
    await window.until(() => window.replies[0]);
    await window.type('only in lib');
    gate.release();
    await window.settled();
    assert.deepEqual(
      scene.sent.messages.at(-1).content.map(({ type, text }) => text ?? type),
      ['tool_result', 'only in lib'],
    );
    assert.deepEqual(
      [scene.api.requests.length, window.status.alert, window.exchanges[0].reply.state],
      [2, null, 'done'],
    );
  });
});
