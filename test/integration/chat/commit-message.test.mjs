import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { draftCommitMessage } from '../../../src/chat/session/draft-commit-message.ts';
import { chatScene } from '../../support/chat-scene.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');

describe('a commit message', () => {
  const scene = chatScene();
  const git = (folder, ...args) => execFileSync('git', args, { cwd: folder, stdio: 'pipe' });
  const draft = (window, root) =>
    draftCommitMessage(
      window.session,
      { root, log: ['fix(csv): quote commas'] },
      window.chat.workspace,
      new AbortController().signal,
    );

  it("is drafted from one repository's staged changes, the conversation and the log, and is not recorded", async () => {
    const one = scene.makeFolder(path.join('project', 'one'), {
      'a.js': `limit = 5; key = "${SECRET}"`,
      'b.js': 'unstaged',
    });
    const two = scene.makeFolder(path.join('project', 'two'), { 'c.js': 'elsewhere' });
    for (const [folder, file] of [
      [one, 'a.js'],
      [two, 'c.js'],
    ]) {
      git(folder, 'init', '-q');
      git(folder, 'add', file);
    }
    const window = await scene.open();
    await window.say('Three retries are too few for the slow mirror.');
    scene.api.script('```text\nfix(net): retry five times\n```\n<cairn>done: retries</cairn>');
    assert.deepEqual(await draft(window, one), { message: 'fix(net): retry five times' });
    assert.match(scene.sentText, /slow mirror.*fix\(csv\).*\+limit = 5/);
    assert.doesNotMatch(scene.sentText, new RegExp(`unstaged|elsewhere|${SECRET}`));
    assert.equal(window.conversation.exchanges.length, 1);
  });

  it('names every file and shows the sources beside a huge lock file, and takes only the message', async () => {
    const lock = Array.from({ length: 20_000 }, (_, at) => `"package-${at}": "1.0.${at}",`).join('\n');
    const files = { 'package-lock.json': lock, 'walk.js': 'const pace = 4;', 'zoo.js': 'const heron = 1;' };
    const folder = scene.makeFolder('project', files);
    git(folder, 'init', '-q');
    git(folder, 'add', '.');
    const window = await scene.open();
    for (const answer of [
      'Here it is:\n\n```\nAdd a pace\n```\n\nShall I shorten it?',
      '**Message:**\nAdd a pace',
    ]) {
      scene.api.script(answer);
      assert.deepEqual(await draft(window, folder), { message: 'Add a pace' });
    }
    assert.match(scene.sentText, /package-lock\.json, walk\.js, zoo\.js.*pace = 4.*heron.*package-0/);
    const message = 'Add a pace\n\nCall it so:\n```js\nwalk(2)\n```';
    scene.api.script(message);
    assert.deepEqual(await draft(window, folder), { message });
  });

  it('asks no model when nothing is staged', async () => {
    git(scene.folder, 'init', '-q');
    assert.deepEqual(await draft(await scene.open(), scene.folder), {
      problem: 'There are no staged changes. Stage some in Source Control first.',
    });
    assert.equal(scene.api.requests.length, 0);
  });
});
