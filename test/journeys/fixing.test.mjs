// Fix, run, fix again: one button for each attempt, with a real terminal.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { until } from '../support/editor/until.mjs';
import { allText, journey } from '../support/journey.mjs';
import { edit, filesIn, remove, rename } from '../support/pending.mjs';

const FILES = {
  'sum.mjs': '\ufeffexport const sum = (a, b) => a - b;\r\n',
  'old.sh': 'echo old\n',
  'sum.test.mjs': [
    "import assert from 'node:assert';",
    "import test from 'node:test';",
    "import { sum } from './sum.mjs';",
    "test('adds', () => assert.equal(sum(2, 3), 5));\n",
  ].join('\n'),
};

describe('Fixing a bug', () => {
  const scene = journey({ files: FILES });
  const lastTurn = ({ messages }) => allText({ messages: messages.slice(-1) });
  const card = () => scene.user.panel.getByRole('group', { name: 'Proposed changes' }).last();
  const files = () => filesIn(scene.window.folder);

  it('takes one button for each attempt, and reverts the last after a reload', async () => {
    const { user, window, api } = scene;
    fs.chmodSync(path.join(window.folder, 'old.sh'), 0o755);
    await user.say('The sum is wrong.', 'Run the tests:\n\n```sh\nnode --test\n```');
    api.script({ tools: [edit('sum.mjs', 'a - b', 'a * b')] }, 'It should multiply.');
    await user.requestAfter(() => user.button('Run').click(), 2);
    assert.match(lastTurn(api.requests.at(-2).body), /\$ node --test\n[^]*-1 == 5[^]*\[Exit code 1\.\]/);

    api.script({ tools: [edit('sum.mjs', 'a * b', 'b + a')] }, 'It should add.');
    await user.requestAfter(() => user.button('Apply and test', card()).click(), 2);
    assert.match(lastTurn(api.requests.at(-2).body), /applied[^]*6 == 5/);
    const before = files();

    const tools = [
      edit('sum.mjs', 'b + a', 'a + b'),
      rename('sum.mjs', 'lib/add.mjs'),
      edit('sum.test.mjs', './sum.mjs', './lib/add.mjs'),
      remove('old.sh'),
    ];
    await user.say('Before I apply: a first, and move it.', { tools }, 'Moved.');
    await user.panel.getByText('Superseded by a later reply').waitFor();
    await user.button('Review all', card()).click();
    await window.page.locator('.multiDiffEntry').getByText('add.mjs').first().waitFor();
    await window.page.getByRole('button', { name: 'Apply All', exact: true }).waitFor();
    const asked = api.requests.length;
    await user.button('Apply and test', card()).click();
    await user.card.filter({ hasText: 'Tests pass again' }).waitFor();
    assert.deepEqual(Object.keys(files()).sort(), ['lib/add.mjs', 'sum.test.mjs']);
    assert.equal(files()['lib/add.mjs'], before['sum.mjs'].replace('a * b', 'a + b'));
    assert.equal(api.requests.length, asked);

    await window.reload();
    await window.openChat();
    await user.button('Revert', card()).click();
    await card().getByText('Undone').nth(2).waitFor();
    assert.deepEqual(files(), before);
    assert.equal(fs.statSync(path.join(window.folder, 'old.sh')).mode & 0o777, 0o755);
  });

  it('is undone by one key, applied again and reverted, with no folder left behind', async () => {
    const { user, window } = scene;
    const before = files();
    const tools = [
      edit('sum.mjs', 'a * b', 'a + b'),
      rename('sum.mjs', 'src/deep/add.mjs'),
      edit('sum.test.mjs', './sum.mjs', './src/deep/add.mjs'),
      remove('old.sh'),
    ];
    await user.say('Move it.', { tools }, 'Moved.');
    await user.button('Apply all', card()).click();
    await user.log.getByText('Applied to src/deep/add.mjs').waitFor();
    await window.code.click();
    await window.page.keyboard.press('ControlOrMeta+Z');
    await card().getByText('Undone').nth(2).waitFor();
    await until('the files to be back', () => isDeepStrictEqual(files(), before));
    await user.button('Apply all', card()).click();
    await user.button('Revert', card()).click();
    await card().getByText('Undone').nth(2).waitFor();
    assert.deepEqual(
      [files(), await user.alert.allInnerTexts(), fs.existsSync(path.join(window.folder, 'src'))],
      [before, [], false],
    );
  });

  it('applies from the title bar of Review all, also where a new file takes a freed name', async () => {
    const { user, window } = scene;
    await user.say(
      'Keep it.',
      { tools: [rename('old.sh', 'older.sh'), edit('old.sh', '', 'echo new\n')] },
      'Done.',
    );
    await user.button('Review all', card()).click();
    await window.page.getByRole('button', { name: 'Apply All', exact: true }).click();
    await user.button('Revert', card()).waitFor();
    assert.deepEqual([files()['older.sh'], files()['old.sh']], ['echo old\n', 'echo new\n']);
    await user.button('Revert', card()).click();
    await card().getByText('Undone').first().waitFor();
    assert.deepEqual([files()['older.sh'], files()['old.sh']], [undefined, 'echo old\n']);
  });

  it('sends the output of a quick command, and of one that goes on, and refuses a hidden character', async () => {
    const { user, api } = scene;
    const blocks = [
      'cd /\necho heron$((1+1))',
      'echo up$((1+1)) in $(ls *.test.mjs) > up.txt; cat up.txt; sleep 600',
      'touch a\u202eb',
    ];
    await user.say('How?', blocks.map((code) => `\`\`\`sh\n${code}\n\`\`\``).join('\n\n'));
    assert.match(
      lastTurn(await user.requestAfter(() => user.button('Run').first().click())),
      /\nheron2\n\[Exit code 0/,
    );
    await user.button('Run').nth(1).click();
    await scene.window.page.locator('.terminal-wrapper.active .xterm-rows').getByText('up2 in').waitFor();
    assert.match(
      lastTurn(await user.requestAfter(() => user.button('Send output so far').click())),
      /up2 in sum\.test\.mjs\n\[Still running/,
    );
    await user.button('Stop command').click();
    await until('the command to end', async () => (await user.button('Stop command').count()) === 0);
    await user.button('Run').nth(2).click();
    await user.alert.filter({ hasText: 'U+202E' }).waitFor();
    assert.equal(api.requests.length, 3);
  });
});
