// From a failing test to the changed files and back, in a real editor with a real terminal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { until } from '../support/editor/until.mjs';
import { allText, journey } from '../support/journey.mjs';

const FILES = {
  'add.sh': 'add() { echo $(($1 - $2)); }\n',
  'lib/limit.sh': '\ufeff# The limit\r\nLIMIT=3\r\n',
  'lib/name.sh': 'NAME=cairm\n',
  'test.sh': [
    '. ./add.sh; . lib/name.sh',
    'if [ "$(add 2 3) $NAME" = "5 cairn" ] && grep -q LIMIT=5 lib/limit.sh; then echo passed; exit; fi',
    // The editor may give no output of a command that ends at once.
    'sleep 0.3; printf "\\033[31mexpected 5, got $(add 2 3)\\033[0m\\n"; sleep 0.3; exit 1\n',
  ].join('\n'),
  'one.json': '{"a":1,   "b":2}',
  'two.json': '{"c":3}',
  'walk.js': 'const pace = 4;\n\nfunction walkFar(hours) {\n  return hours * pace;\n}\n',
};
const EDITS = [
  ['add.sh', '$1 - $2', '$1 + $2'],
  ['lib/limit.sh', 'LIMIT=3', 'LIMIT=5'],
  ['lib/name.sh', 'cairm', 'cairn'],
];
const proposing = (edits) => ({
  tools: edits.map(([file, old_text, new_text]) => ({
    name: 'propose_edit',
    input: { path: file, old_text, new_text },
  })),
});

describe('Edits in the editor', () => {
  const scene = journey({
    files: FILES,
    settings: { '[json]': { 'editor.formatOnSave': true, 'files.insertFinalNewline': true } },
    prepare: (folder, editor) => editor.makeRepository(folder),
  });
  const at = (name) => path.join(scene.window.folder, name);
  const read = (name) => fs.readFileSync(at(name), 'utf8');
  const lastTurn = ({ messages }) => allText({ messages: messages.slice(-1) });

  it('attaches a failed test, applies edits to three files, and takes them back with one undo', async () => {
    const { user, window } = scene;
    await window.openFile('add.sh');
    assert.equal((await window.runInTerminal('sh test.sh')).succeeded, false);
    await user.panel.getByRole('button', { name: /Attach output of sh test\.sh/ }).waitFor();
    await user.panel.getByRole('button', { name: /Attach output of sh test\.sh/ }).click();
    await user.chip('@terminal').waitFor();
    const request = await user.say('Why did that fail?', proposing(EDITS), 'Three small mistakes.');
    assert.match(allText(request), /\$ sh test\.sh\nexpected 5, got -1\n\[Exit code 1\.\][^]*name="add\.sh"/);

    const changes = user.panel.getByRole('group', { name: 'Proposed changes' });
    await user.button('Review', changes).first().click();
    await window.page.locator('.monaco-diff-editor .modified').getByText('+').first().waitFor();
    assert.equal(read('add.sh'), FILES['add.sh']);
    assert.doesNotMatch(
      await window.page.locator('.editor-group-container.active').innerText(),
      /[\da-f]{8}-/,
    );
    await user.button('Apply all', changes).click();
    await changes.getByText('Applied').nth(2).waitFor();
    for (const [name, from, to] of EDITS) assert.equal(read(name), FILES[name].replace(from, to));
    assert.equal((await window.runInTerminal('sh test.sh')).succeeded, true);

    await window.code.click();
    await window.page.keyboard.press('ControlOrMeta+Z');
    await until('the files to be restored', () => EDITS.every(([name]) => read(name) === FILES[name]));
    await changes.getByText('Undone').nth(2).waitFor();
    assert.match(
      lastTurn(await user.say('And now?')),
      /undid the change to add\.sh, lib\/limit\.sh, lib\/name\.sh/,
    );
  });

  it('saves what Review shows and undoes each Apply in one step, though the editor formats on save', async () => {
    const { user, window } = scene;
    const texts = () => ['one.json', 'two.json'].map(read).join();
    const stages = [texts()];
    for (const edits of [
      [
        ['one.json', '1', '7'],
        ['two.json', '3', '8'],
      ],
      [['one.json', '2', '9']],
    ]) {
      await user.say('Change', proposing(edits), 'Done.');
      await user.button('Apply all').click();
      await user.button('Apply all').waitFor({ state: 'detached' });
      stages.push(edits.reduce((text, [, from, to]) => text.replace(from, to), stages.at(-1)));
      assert.equal(texts(), stages.at(-1));
    }
    for (const stage of [stages[1], stages[0]]) {
      await window.page.keyboard.press('ControlOrMeta+Z');
      await until(`the files to hold ${stage}`, () => texts() === stage);
    }
    await window.activeTab.filter({ hasText: 'one.json' }).waitFor();
  });

  it('keeps unsaved edits unsaved, and undoes a new file with them', async () => {
    const { user, window } = scene;
    await window.openFile('walk.js');
    await window.code.getByText('const').click();
    await window.page.keyboard.press('Home');
    await window.page.keyboard.insertText('/* mine */ ');
    await user.button('Do not send').click();
    const request = await user.say(
      'Faster',
      proposing([
        ['walk.js', '= 4', '= 6'],
        ['docs/pace.md', '', 'Six.\n'],
      ]),
      'Done.',
    );
    assert.doesNotMatch(allText(request), /attachment/);
    await user.button('Apply all').click();
    await user.log.getByText('Applied to walk.js, docs/pace.md').waitFor();
    await until(
      'the edit to show',
      async () => (await window.codeLines())[0] === '/* mine */ const pace = 6;',
    );
    assert.deepEqual([read('walk.js'), read('docs/pace.md')], [FILES['walk.js'], 'Six.\n']);

    await window.page.keyboard.press('ControlOrMeta+Z');
    for (const state of ['Undone', 'Gone']) await user.log.getByText(state, { exact: true }).waitFor();
    assert.deepEqual(
      [(await window.codeLines())[0], fs.existsSync(at('docs/pace.md'))],
      ['/* mine */ const pace = 4;', false],
    );
    await window.command('File: Revert File');
  });

  it('attaches names that are typed straight through, and a symbol from the list', async () => {
    const { user, window } = scene;
    await window.openFile('walk.js');
    // The language server may still be starting, and is asked anew at each key.
    await until('the symbol to be listed', async () => {
      await user.box.fill('');
      await user.box.fill('@walkF');
      const listed = user.panel.getByRole('option', { name: /walkFar/ }).waitFor({ timeout: 2000 });
      return listed.then(
        () => true,
        () => false,
      );
    });
    await user.box.press('Tab');
    await user.chip('walk.js:3-5').waitFor();
    await user.box.pressSequentially('with @problems, @name.sh @lib/ @terminal and @test.sh for @al');
    await user.chip('test.sh').last().waitFor();
    const chips = user.panel.locator('.composer').getByRole('list', { name: 'Attachments' });
    assert.ok(
      await chips.evaluate((list) => list.scrollHeight <= list.clientHeight),
      'Every chip is in view.',
    );
    const names = allText(await user.requestAfter(() => user.box.press('Enter'))).match(
      /(?<=attachment name=")[^"]+/g,
    );
    assert.deepEqual(
      new Set(names),
      new Set([
        'walk.js:3-5',
        '@problems',
        'lib/name.sh',
        'lib/',
        '@terminal: sh test.sh',
        'test.sh',
        'walk.js',
      ]),
    );
  });

  it('types a block of several lines into the terminal without running it, and attaches a selection from there', async () => {
    const { user, window } = scene;
    await user.say(
      'How?',
      '```sh\ntouch one.txt\ntouch two.txt\n```\n\n```js\n// walk.js\nfunction walkFar(hours) {\n  // ... rest unchanged\n}\n```\n\n```sh\nls -l\n```',
    );
    await user.press('Insert into terminal', user.replies.locator('.code-block').first());
    const rows = window.page.locator('.terminal-wrapper.active .xterm-rows');
    await rows.getByText('touch one.txt; touch two.txt').waitFor();
    await window.page
      .locator('.terminal-wrapper.active .terminal-command-decoration')
      .first()
      .waitFor({ state: 'attached' });
    await user.press('Insert into terminal', user.replies.locator('.code-block').last());
    await rows.getByText(/^\[1:0\] ls -l\s*$/).waitFor();
    await window.page.keyboard.press('Control+U');
    await window.runInTerminal('echo heron');
    assert.equal(fs.existsSync(at('one.txt')), false);

    await window.page.evaluate(() => navigator.clipboard.writeText('kept'));
    await window.command('Terminal: Select All');
    await window.command('Cairn: Add Terminal Output to Chat');
    await user.chip('@terminal: selection').waitFor();
    await user.boxHasFocus();
    assert.match(lastTurn(await user.say('See')), /echo heron\nheron/);
    assert.equal(await window.page.evaluate(() => navigator.clipboard.readText()), 'kept');
  });

  it('drafts a commit message into Source Control', async () => {
    const { window, api } = scene;
    fs.writeFileSync(at('notes.txt'), 'A heron.\n');
    await window.runInTerminal('git add notes.txt');
    api.script('Add notes on the heron');
    await window.command('Cairn: Write Commit Message');
    await window.sideBar
      .locator('.scm-editor')
      .getByText(/Add.notes.on.the.heron/)
      .waitFor();
    assert.match(allText(api.requests.at(-1).body), /Recent commit messages[^]*\+A heron\./);
  });
});
