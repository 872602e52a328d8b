import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { blocksOf, chatScene, turnsOf } from '../../support/chat-scene.mjs';
import { cardWith, edit, filesIn, press, remove, rename } from '../../support/pending.mjs';

describe('the pending changes', () => {
  const scene = chatScene();
  const files = () => filesIn(scene.folder);
  const write = (name, text) => fs.writeFileSync(path.join(scene.folder, name), text);
  const results = () =>
    blocksOf({ messages: scene.sent.messages.slice(-1) }, 'tool_result').map(({ content }) => content);
  const lastTurn = () => turnsOf(scene.sent).at(-1)[1];
  const open = (given) => (scene.makeFolder('project', given), scene.open());
  const reply = (window, ...tools) => (scene.api.script({ tools }, 'Done.'), window.say('go on'));

  for (const [quoted, revision] of [
    ['its own proposal', edit('a.js', 'retries = 1', 'retries = 2')],
    ['the saved file', edit('a.js', 'start();', 'start();\nretries = 2;')],
  ])
    it(`are one card after a revision that quotes ${quoted}`, async () => {
      const window = await open({ 'a.js': 'start();\nend();\n' });
      await reply(window, edit('a.js', 'start();', 'start();\nretries = 1;'));
      const first = cardWith(window);
      await reply(window, revision);
      assert.deepEqual([window.exchanges[0].changes, window.exchanges[0].superseded], [[], ['a.js']]);
      assert.deepEqual(
        cardWith(window).rows.map(({ lines }) => lines),
        [['+retries = 2;']],
      );
      await press(window, 'apply', first);
      assert.equal(files()['a.js'], 'start();\nend();\n');
      await press(window, 'apply');
      assert.equal(files()['a.js'], 'start();\nretries = 2;\nend();\n');
    });

  it('are what the tools see, with new, renamed and deleted files', async () => {
    const window = await open({ 'a.js': 'heron\n', 'b.js': 'heron heron\n', 'c.js': 'heron\n' });
    await reply(
      window,
      rename('a.js', 'lib/z.js'),
      edit('b.js', 'heron', 'egret', { replace_all: true }),
      remove('c.js'),
      edit('d.js', '', 'heron\n'),
    );
    const read = (file) => ({ name: 'read_file', input: { path: file } });
    await reply(
      window,
      read('b.js'),
      read('c.js'),
      { name: 'list_files', input: {} },
      { name: 'search_workspace', input: { query: 'heron' } },
    );
    assert.match(results()[0], /^1\tegret egret\n.*pending/);
    assert.deepEqual(results().slice(1), [
      'c.js is deleted or renamed by the pending changes.',
      'b.js\nd.js\nlib/z.js',
      'd.js:1: heron\nlib/z.js:1: heron',
    ]);
    assert.deepEqual(Object.keys(files()), ['a.js', 'b.js', 'c.js']);
  });

  it('are reverted after a reload, unless the user has changed those lines', async () => {
    let window = await open({ 'a.js': 'one\r\ntwo\r\n', 'b.js': 'moved\n', 'run.sh': '\ufeffecho é\r\n' });
    fs.chmodSync(path.join(scene.folder, 'run.sh'), 0o755);
    const [before, { mode }] = [files(), fs.statSync(path.join(scene.folder, 'run.sh'))];
    await reply(
      window,
      edit('a.js', 'two', 'three'),
      rename('b.js', 'c.js'),
      remove('run.sh'),
      edit('new.js', '', 'new\n'),
    );
    await press(window, 'apply');
    const applied = files();
    assert.deepEqual(applied, { 'a.js': 'one\r\nthree\r\n', 'c.js': 'moved\n', 'new.js': 'new\n' });
    window = await scene.reload(window);
    write('a.js', 'one\r\nmine\r\n');
    await press(window, 'revert');
    assert.match(window.status.alert.text, /Nothing was reverted.*a\.js/);
    assert.deepEqual(files(), { ...applied, 'a.js': 'one\r\nmine\r\n' });
    write('a.js', applied['a.js']);
    await press(window, 'revert');
    assert.deepEqual([files(), fs.statSync(path.join(scene.folder, 'run.sh')).mode], [before, mode]);
  });

  it('tell the model of a partial undo, a failed Apply, and an Apply before Try again', async () => {
    const window = await open({ 'a.js': 'a\nb\nc\nd\ne\n' });
    await reply(window, edit('a.js', 'a\n', 'first\n'), edit('a.js', 'e\n', 'last\n'));
    await press(window, 'apply');
    await window.do({ type: 'try-again' });
    assert.match(lastTurn(), /applied an earlier answer to this in a\.js/);
    write('a.js', 'a\nb\nc\nd\nlast\n');
    await window.say('and now?');
    assert.match(lastTurn(), /part of the change to a\.js/);
    await reply(window, edit('a.js', 'c\n', 'middle\n'));
    write('a.js', 'other\n');
    await press(window, 'apply');
    await window.say('and now?');
    assert.match(lastTurn(), /tried to apply the change to a\.js, and that failed/);
  });

  it('leave an applied reply in view until the user moves on', async () => {
    const window = await open({ 'a.js': 'one\n' });
    await reply(window, edit('a.js', 'one', 'two'));
    await window.say('before I apply');
    await press(window, 'apply');
    assert.ok(!window.exchanges[0].isFolded);
    await window.say('next');
    assert.ok(window.exchanges[0].isFolded);
  });

  it('name a character that only looks like a space', async () => {
    const window = await open({ 'a.js': 'const price = "4\u00a0euros";\n' });
    await reply(window, edit('a.js', 'const price = "4 euros";', 'const price = "5 euros";'));
    assert.match(results()[0], /U\+00A0/);
  });

  it("make a block's file new beside a namesake, and give no card to a diff that names no file", async () => {
    scene.makeFolder('project/test', { 'config.json': '{ "a": 1 }\n' });
    const window = await scene.open();
    scene.api.script('```json config.json\n{ "b": 2 }\n```\n\n```diff\n-old\n+new\n```');
    await window.say('go');
    assert.deepEqual(
      cardWith(window).rows.map((row) => [row.path, row.isNew]),
      [['config.json', true]],
    );
  });

  it('are applied just as Review all showed them, or not at all, and Revert restores every byte', async function () {
    this.timeout(120_000);
    const [name, word] = [
      fc.constantFrom('a.js', 'b.js', 'c.js', 'd.js'),
      fc.constantFrom('one', 'two', 'three', 'four'),
    ];
    const call = fc.oneof(
      {
        weight: 3,
        arbitrary: fc
          .tuple(name, word, word)
          .map(([file, from, to]) => edit(file, from, `${to} ${from}!`, { replace_all: true })),
      },
      fc.tuple(name, word, word).map(([file, from, to]) => edit(file, from, to)),
      fc.tuple(name, word).map(([file, text]) => edit(file, '', `${text}\n`)),
      fc.tuple(name, name).map(([from, to]) => rename(from, to)),
      name.map(remove),
    );
    const step = fc.oneof(
      { weight: 4, arbitrary: fc.record({ tools: fc.array(call, { minLength: 1, maxLength: 4 }) }) },
      fc.record({ discards: fc.nat() }),
      fc.record({ file: name, types: word }),
    );
    let [runs, applied] = [0, 0];
    const holds = async (steps) => {
      const folder = scene.makeFolder(`run-${runs++}`, {
        'a.js': 'one\ntwo\nthree\n',
        'b.js': 'four\r\none\r\n',
        'c.js': 'two',
      });
      const window = await scene.open({ folder });
      for (const { tools, discards, file, types } of steps) {
        const { id, rows } = cardWith(window);
        if (tools) await reply(window, ...tools);
        else if (file)
          fs.writeFileSync(path.join(folder, file), (filesIn(folder)[file] ?? '').replace(/^\w*/, types));
        else if (id) await press(window, 'discard', { id, rows: [rows[discards % rows.length]] });
      }
      const card = cardWith(window);
      if (!card.id) return;
      const before = filesIn(folder);
      const reviewed = { ...before };
      await press(window, 'review-all');
      for (const { name, movedTo, after } of window.asked.at(-1)?.[1] ?? []) {
        delete reviewed[name];
        if (after !== undefined) reviewed[movedTo?.name ?? name] = after;
      }
      await press(window, 'apply');
      assert.deepEqual(filesIn(folder), window.status.alert ? before : reviewed);
      if (window.status.alert) return;
      applied++;
      await press(window, 'revert', card);
      assert.deepEqual([filesIn(folder), window.status.alert], [before, null]);
    };
    await fc.assert(fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 6 }), holds), {
      seed: 7,
      numRuns: 40,
    });
    assert.ok(applied > 10);
  });
});
