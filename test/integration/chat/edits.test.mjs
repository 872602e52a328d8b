import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { trimNow } from '../../../src/chat/session/context-actions.ts';
import { traceChange } from '../../../src/core/edits/trace.ts';
import { blocksOf, chatScene, filler, storedText, turnsOf } from '../../support/chat-scene.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');
const ADD = 'function add(a, b) {\n  return a - b;\n}\n';
const FIXED = ADD.replace('a - b', 'a + b');
const fence = (info, code) => `\`\`\`${info}\n${code}\n\`\`\``;
const call = (file, oldText, newText) => ({
  name: 'propose_edit',
  input: { path: file, old_text: oldText, new_text: newText },
});

describe('proposed edits', () => {
  const scene = chatScene();
  const at = (name) => path.join(scene.folder, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), content);
  };
  const rows = (window) => window.exchanges[0].changes ?? [];
  const states = (window) => rows(window).map((row) => `${row.path} ${row.state}`);
  const press = (window, how, on = rows(window)) =>
    window.do({ type: 'edits', how, id: window.exchanges[0].id, edits: on.flatMap(({ edits }) => edits) });
  const insert = (window, code, language = 'js') =>
    window.do({ type: 'use-code', how: 'insert', id: window.exchanges[0].id, code, language });
  const results = () => blocksOf(scene.sent, 'tool_result').map(({ content }) => content);
  const lastTurn = () => turnsOf(scene.sent).at(-1)[1];

  async function replying(...replies) {
    const window = await scene.open();
    scene.api.script(...replies);
    await window.say('fix it');
    return window;
  }
  const proposing = (...tools) => replying({ tools }, 'Done.');

  it('groups them by file with counts, writes only on Apply, and keeps each state through a reload', async () => {
    write('a.js', ADD);
    write('b.js', 'one\r\ntwo\r\n');
    let window = await proposing(
      call('a.js', 'a - b', 'a + b'),
      call('b.js', 'one\ntwo', 'one\n1.5\ntwo'),
      call('./a.js', 'add(', 'sum('),
      call('new/c.js', '', 'fresh\n'),
    );
    assert.deepEqual(
      rows(window).map((row) => [row.path, row.added, row.removed]),
      [
        ['a.js', 2, 2],
        ['b.js', 1, 0],
        ['new/c.js', 1, 0],
      ],
    );
    await press(window, 'review');
    assert.deepEqual([read('a.js'), fs.existsSync(at('new'))], [ADD, false]);

    await press(window, 'discard', rows(window).slice(0, 1));
    await Promise.all([
      press(window, 'apply', rows(window).slice(1)),
      press(window, 'apply', rows(window).slice(1)),
    ]);
    assert.deepEqual(
      [read('a.js'), read('b.js'), read('new/c.js')],
      [ADD, 'one\r\n1.5\r\ntwo\r\n', 'fresh\n'],
    );
    assert.equal(window.status.alert, null);
    window = await scene.reload(window);
    assert.deepEqual(states(window), ['a.js discarded', 'b.js applied', 'new/c.js applied']);
    await window.say('next');
    assert.match(
      lastTurn(),
      /only a part of it, in b\.js, new\/c\.js\. The user discarded the change to a\.js/,
    );
  });

  it('lists each state in a handoff, whoever writes the brief', async () => {
    const window = await proposing(...['a.js', 'b.js', 'c.js'].map((name) => call(name, '', 'x')));
    await press(window, 'apply', rows(window).slice(0, 1));
    await press(window, 'discard', rows(window).slice(1, 2));
    scene.api.script({ status: 400, message: 'No brief today.' });
    await window.do({ type: 'card', answer: 'handoff' });
    for (const text of [lastTurn(), window.session.handoff.text])
      for (const line of [/Edits applied to a\.js/, /discarded for b\.js/, /not applied to c\.js/])
        assert.match(text, line);
  });

  it('tells the model at once what is wrong with a call', async () => {
    write('a.js', 'let x = 1;\nlet y = 1;\n');
    const window = await proposing(
      call('a.js', 'let x = 2;', 'z'),
      call('a.js', '= 1', '= 2'),
      call('a.js', 7, 'z'),
      call('a.js', 'let z = 2;', 'let y = 1;'),
    );
    const [missing, ambiguous, invalid, present] = results();
    assert.match(missing, /not in a\.js[^]*let x = 1/);
    assert.match(ambiguous, /more than once, at lines 1, 2/);
    assert.match(invalid, /old_text must be a string/);
    assert.match(present, /new text is at line 2\. If you meant another place/);
    assert.deepEqual(rows(window), []);
  });

  it('touches nothing that is outside, withheld or behind a link', async () => {
    const outside = scene.makeFolder('outside', { 'o.js': ADD });
    write('.gitignore', 'build/\n');
    write('.env', ADD);
    write('.git/config', ADD);
    fs.symlinkSync(outside, at('door'));
    fs.symlinkSync(at('.env'), at('env.js'));
    fs.symlinkSync(at('.git'), at('repo'));
    fs.symlinkSync(path.join(outside, 'none.js'), at('dangling.js'));
    const changed = [
      '../outside/o.js',
      path.join(outside, 'o.js'),
      'door/o.js',
      '.env',
      'env.js',
      'repo/config',
    ];
    const created = [
      '../n.js',
      'door/deep/n.js',
      'dangling.js',
      'build/n.js',
      '.git/hooks/pre-commit',
      'repo/hooks/x',
      'sub/.env',
      '.env/x',
    ];
    const window = await proposing(
      ...changed.map((name) => call(name, 'a - b', 'a + b')),
      ...created.map((name) => call(name, '', 'x')),
    );
    assert.deepEqual(
      blocksOf(scene.sent, 'tool_result').map((each) => each.is_error),
      Array(14).fill(true),
    );
    assert.deepEqual(rows(window), []);
  });

  for (const [what, spoil, reason] of [
    ['the old text is gone', () => write('b.js', 'other\n'), /b\.js has changed at that place/],
    ['a file is now ignored', () => write('.gitignore', 'b.js\n'), /withheld/],
    ['trust is gone', (window) => (window.files.state.trusted = false), /not trusted/],
    [
      'a file is in another encoding',
      () => write('b.js', Buffer.from(`${ADD}// café\n`, 'latin1')),
      /files\.encoding/,
    ],
    ['line ends are mixed', () => write('b.js', `${ADD}x\r\n`), /line ends/],
  ]) {
    it(`applies none of them when ${what}`, async () => {
      for (const name of ['a.js', 'b.js']) write(name, ADD);
      const window = await proposing(call('a.js', 'a - b', 'a + b'), call('b.js', 'a - b', 'a + b'));
      spoil(window);
      await press(window, 'apply');
      assert.match(window.status.alert.text, reason);
      assert.deepEqual([read('a.js'), states(window)], [ADD, ['a.js proposed', 'b.js proposed']]);
    });
  }

  it('finds the place in unsaved text, and nowhere if its lines have changed', async () => {
    write('a.js', ADD);
    const window = await proposing(call('a.js', ADD, FIXED));
    const { unsaved } = window.files.state;
    unsaved[at('a.js')] = ADD.replace('a - b', 'a - b.c');
    await press(window, 'apply');
    assert.match(window.status.alert.text, /has changed at that place/);
    unsaved[at('a.js')] = `// moved\n${ADD}`;
    await press(window, 'apply');
    assert.deepEqual([unsaved[at('a.js')], read('a.js')], [`// moved\n${FIXED}`, ADD]);
  });

  it('edits no notebook, whether it exists or not', async () => {
    write('a.ipynb', '{"cells": [{"source": ["x = 1"]}]}');
    const window = await proposing(call('a.ipynb', 'x = 1', 'x = 1\ny = 2'), call('b.IPYNB', '', 'x'));
    assert.deepEqual([results().map((text) => /is a notebook/.test(text)), rows(window)], [[true, true], []]);
  });

  it('does not call a file applied that the editor saved only in part, and keeps its text', async () => {
    for (const name of ['a.js', 'b.js']) write(name, ADD);
    const window = await proposing(
      call('a.js', 'a - b', 'a + b'),
      call('b.js', 'a - b', 'a + b'),
      call('c.js', '', ADD),
    );
    window.chat.editor.applyChanges = async (changes) => {
      changes.forEach(({ name, after }, index) => write(name, after.slice(0, [Infinity, 9, 0][index])));
      return { isApplied: true };
    };
    await press(window, 'apply');
    assert.deepEqual(states(window), ['a.js applied', 'b.js proposed', 'c.js proposed']);
    assert.match(window.status.alert.text, /b\.js, c\.js could not be saved whole/);
    assert.deepEqual(
      window.asked.map(([name, { after }]) => [name, after]),
      [
        ['rescue', FIXED],
        ['rescue', ADD],
      ],
    );
  });

  it('places 100 edits in one long file, each on top of the last', async () => {
    const text = (changed) =>
      Array.from({ length: 5000 }, (_, n) => `let v${n} = ${changed && n % 50 === 0 ? 1 : 0};\n`).join('');
    write('a.js', text(false));
    const calls = Array.from({ length: 100 }, (_, n) => call('a.js', `v${n * 50} = 0`, `v${n * 50} = 1`));
    await press(await proposing(...calls), 'apply');
    assert.equal(read('a.js'), text(true));
  });

  it('keeps a secret on a line that it changes, and stores none', async () => {
    write('a.js', `const token = "${SECRET}";\n`);
    const window = await proposing(
      call('a.js', 'const token = "[masked]";', 'let key = "[masked]";'),
      call('a.js', 'const token', 'let token'),
    );
    await press(window, 'apply');
    assert.equal(read('a.js'), `let token = "${SECRET}";\n`);
    await window.store.flush();
    assert.ok(!storedText(scene.root).includes(SECRET));
  });

  it('tells of an undo and a redo once each, and leaves the earlier turns as they were sent', async () => {
    write('a.js', ADD);
    const window = await proposing(call('a.js', 'a - b', 'a + b'), call('c.js', '', 'fresh\n'));
    await press(window, 'apply');
    await window.say('two');
    const before = turnsOf(scene.sent);
    assert.match(lastTurn(), /applied your answer to "fix it" in a\.js, c\.js\. Do not make it again/);

    write('a.js', ADD);
    fs.rmSync(at('c.js'));
    await window.say('three');
    assert.match(lastTurn(), /undid the change to a\.js,.* c\.js is no longer there/);
    assert.deepEqual(turnsOf(scene.sent).slice(0, before.length), before);
    assert.deepEqual(
      [states(window), window.exchanges[0].applied],
      [['a.js undone', 'c.js undone'], undefined],
    );
    await window.say('four');
    assert.equal(lastTurn(), 'four');

    write('a.js', FIXED);
    await window.say('five');
    assert.match(lastTurn(), /only a part of it, in a\.js\. The new file c\.js is no longer there/);
    await window.do({ type: 'take-back' });
    await window.say('six');
    assert.match(lastTurn(), /only a part of it, in a\.js/);
  });

  it('notices two undos of one file at once', async () => {
    write('a.js', ADD);
    const window = await proposing(call('a.js', 'a - b', 'a + b'));
    await press(window, 'apply');
    scene.api.script({ tools: [call('a.js', 'add(', 'sum(')] }, 'Done.');
    await window.say('rename it');
    const { id, changes } = window.exchanges[1];
    await window.do({ type: 'edits', how: 'apply', id, edits: changes[0].edits });
    write('a.js', ADD);
    await window.session.edits.follow();
    await window.drawn();
    const proposals = window.conversation.proposing.flatMap((exchange) => exchange.proposals);
    assert.deepEqual(
      proposals.map(({ state }) => state),
      ['undone', 'undone'],
    );
  });

  it('follows the redo of an edit that was undone and then discarded', async () => {
    write('a.js', ADD);
    const window = await proposing(call('a.js', 'a - b', 'a + b'));
    await press(window, 'apply');
    write('a.js', ADD);
    await window.say('two');
    await press(window, 'discard');
    await window.say('three');
    assert.deepEqual(states(window), ['a.js discarded']);
    write('a.js', FIXED);
    await window.say('four');
    assert.match(lastTurn(), /applied your answer to "fix it" in a\.js/);
  });

  it('creates the file that a diff says is new, though another folder has one of that name', async () => {
    write('lib/index.js', ADD);
    const window = await replying(fence('diff', '--- /dev/null\n+++ b/index.js\n@@ -0,0 +1 @@\n+start();'));
    await press(window, 'apply');
    assert.deepEqual([read('index.js'), read('lib/index.js')], ['start();\n', ADD]);
  });

  it('drops what a replaced reply only proposed, and keeps what was applied', async () => {
    for (const name of ['a.js', 'b.js']) write(name, ADD);
    const window = await proposing(call('a.js', 'a - b', 'a + b'), call('b.js', 'a - b', 'a + b'));
    await press(window, 'apply', rows(window).slice(0, 1));
    scene.api.script({ tools: [call('b.js', 'a - b', 'b + a')] }, 'Again.');
    await window.do({ type: 'try-again' });
    assert.deepEqual(states(window), ['a.js applied', 'b.js proposed']);
    await press(window, 'apply');
    assert.match(read('b.js'), /b \+ a/);
  });

  it('offers a diff in a list and a block that names its file, but no quotation or unfinished block', async () => {
    for (const name of ['a.js', 'lib/b.js', 'c.js']) write(name, ADD);
    const diff =
      '--- a/a.js\n+++ b/a.js\n@@ -90,2 +90,2 @@\n function add(a, b) {\n-  return a - b;\n+  return a + b;';
    const listed = `1. First:\n${fence('diff', diff).replace(/^/gm, '   ')}`;
    const window = await replying(
      [listed, fence('js lib/b.js', FIXED), fence('js c.js', ADD), '```js d.js\nfunction cut('].join('\n\n'),
    );
    assert.deepEqual(states(window), ['a.js proposed', 'lib/b.js proposed']);
    await insert(window, diff, 'diff');
    assert.deepEqual([read('a.js'), read('lib/b.js')], [FIXED, ADD]);
    await insert(window, FIXED);
    assert.deepEqual([read('lib/b.js'), window.asked], [FIXED, []]);
  });

  it('puts a block that leaves out code nowhere, and offers to ask for an exact edit', async () => {
    write('lib/a.js', ADD);
    const code = 'function add(a, b) {\n  // ... rest unchanged\n}';
    const window = await replying(`${fence('js', `// lib/a.js\n${code}`)}\n\n${fence('js', code)}`);
    await insert(window, `// lib/a.js\n${code}`);
    await insert(window, code);
    assert.deepEqual(
      window.errors.splice(0).map((text) => /leaves out code/.test(text)),
      [true, true],
    );
    assert.deepEqual([read('lib/a.js'), window.asked], [ADD, []]);
    await press(window, 'ask');
    assert.match(lastTurn(), /lib\/a\.js leaves out code.*exact edit, with propose_edit/);
  });

  describe('inserted at the cursor', () => {
    async function insertInto(window, name, code) {
      write(name, `${code}\n`);
      window.answers.code = { kind: 'applied', where: name, trace: traceChange('', `${code}\n`) };
      await insert(window, code);
    }

    it('is not called applied once it is undone', async () => {
      const window = await replying(fence('js', 'one()'));
      await insertInto(window, 'a.js', 'one()');
      assert.equal(window.exchanges[0].applied, 'a.js');
      write('a.js', '');
      await window.say('next');
      assert.doesNotMatch(scene.sentText, /applied|Do not make it again/);
      assert.equal(window.exchanges[0].applied, undefined);
    });

    it('has a state for each block, and is not done while one is left', async () => {
      const window = await replying(
        ['one()', 'two()', 'three()'].map((code) => fence('js', code)).join('\n\n'),
      );
      await insertInto(window, 'a.js', 'one()');
      await insertInto(window, 'b.js', 'two()');
      assert.deepEqual(
        window.exchanges[0].blockMarks.map(({ text }) => text),
        ['Inserted in a.js', 'Inserted in b.js'],
      );
      for (let turn = 2; turn <= 4; turn++) await window.say(filler(2000, turn));
      assert.match(scene.sentText, /only a part of it, in a\.js, b\.js/);
      await trimNow(window.session);
      await window.say('next');
      assert.doesNotMatch(scene.sentText, /done, reply applied/);
      await insertInto(window, 'b.js', 'three()');
      assert.equal(window.exchanges[0].applied, 'a.js, b.js');
    });
  });

  it('opens the only file of a name, and asks which of several', async () => {
    for (const name of ['src/deep/helper.ts', 'a/Makefile', 'b/Makefile']) write(name, 'x\n');
    const window = await scene.open();
    window.answers.file = at('b/Makefile');
    await window.do({ type: 'open-path', path: 'helper.ts', line: 3 });
    await window.do({ type: 'open-path', path: 'Makefile', line: 2 });
    assert.deepEqual(window.asked, [
      ['openFile', at('src/deep/helper.ts'), 3],
      ['chooseFile', [at('a/Makefile'), at('b/Makefile')]],
      ['openFile', at('b/Makefile'), 2],
    ]);
  });
});
