import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { findHistoryFolder } from '../../../src/disk/history-folder.ts';
import { settleHistory } from '../../../src/storage/moving/settle-history.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { withDiskFaults } from '../../support/disk-faults.mjs';
import { Disk, exchange, image, SHOP } from './disk.mjs';

const BLOG = { uri: 'file:///projects/blog', name: 'blog' };
const NOTE = { id: 'n1', at: 1, text: 'We use tabs.' };

describe('moving history to its own folder', () => {
  let disk, home;
  beforeEach(() => {
    disk = new Disk();
    home = path.join(disk.base, 'home');
  });
  afterEach(() => disk.remove());

  async function start(setting = home) {
    const settled = await settleHistory({ editorStorage: disk.root, workspace: SHOP, setting });
    return { ...settled, sentences: await settled.moved };
  }

  async function storeEverything() {
    await disk.write('a', exchange('boats', 'ok', { attachments: [image('pixels')] }));
    await disk.write('gone', exchange('walrus'));
    await disk.write('b', exchange('posts'), { workspace: BLOG });
    const { store } = disk.window();
    store.setDraft('a', { text: 'Half a thought', attachments: [] }, { memoryOnly: false });
    await store.notes.change(() => [NOTE]);
    await store.clear(['gone']);
    await disk.close();
  }

  async function said(root, id, workspace = SHOP) {
    const entries = await disk.window({ root, workspace }).store.read(id);
    return entries?.flatMap(({ type, text }) => (type === 'message' ? text : []));
  }

  async function assertWholeIn(root) {
    const { store, open } = disk.window({ root });
    const shown = await open('a');
    assert.deepEqual(
      [shown.problems, await said(root, 'a'), await said(root, 'b', BLOG)],
      [[], ['boats'], ['posts']],
    );
    assert.equal(atob(shown.conversation.exchanges[0].message.attachments[0].data), 'pixels');
    assert.deepEqual([store.draft('a').text, await store.notes.read()], ['Half a thought', [NOTE]]);
    assert.equal((await open('gone')).saving.kind, 'cleared');
    for (const text of ['boats', 'posts', 'Half a thought', 'tabs'])
      assert.deepEqual(
        disk.filesHolding(text).filter((file) => !file.startsWith(root)),
        [],
      );
  }

  it("takes every workspace's journals, files, drafts, notes and tombstones, and again when the setting changes", async () => {
    await storeEverything();
    await start();
    await start(`${home}-2`);
    await assertWholeIn(`${home}-2`);
  });

  it('loses nothing between two file systems, at whichever step it is cut off', async function () {
    this.timeout(120_000);
    await storeEverything();
    const original = path.join(disk.base, '..', `${path.basename(disk.base)}-original`);
    fs.cpSync(disk.root, original, { recursive: true, preserveTimestamps: true });
    let lastStep = 0;
    for (let isCutOff = true; isCutOff; lastStep += 3) {
      for (const folder of [disk.root, home]) fs.rmSync(folder, { recursive: true, force: true });
      fs.cpSync(original, disk.root, { recursive: true, preserveTimestamps: true });
      let steps = 0;
      const faultFor = ({ name, path: file }) => {
        if (/^(file\.)?(writeFile|rename|rm|mkdir)$/.test(name)) steps++;
        if (steps > lastStep) return 'EIO';
        return name === 'rename' && file.startsWith(disk.root) && 'EXDEV';
      };
      await withDiskFaults(disk.base, faultFor, start);
      isCutOff = steps > lastStep;
      assert.deepEqual((await start()).sentences, []);
      await assertWholeIn(home);
      await disk.close();
    }
    fs.rmSync(original, { recursive: true });
    assert.ok(lastStep > 30, `The move took only ${lastStep} steps.`);
  });

  it('merges with what another editor has moved, without what either has erased', async () => {
    const [first, erased] = [exchange('first'), exchange('walrus')];
    for (const root of [disk.root, home]) await disk.write('a', [...first, ...erased], { root });
    await disk.write('a', exchange('there'), { root: home });
    await disk.window({ root: home }).store.erase('a', [erased[0].id]);
    await disk.write('a', exchange('here'));
    await disk.window().store.notes.change(() => [NOTE]);
    await disk.window({ root: home }).store.notes.change(() => [{ ...NOTE, id: 'n2', text: 'No jQuery.' }]);
    await start();
    assert.deepEqual(await said(home, 'a'), ['first', 'there', 'here']);
    assert.equal((await disk.window({ root: home }).store.notes.read()).length, 2);
    assert.deepEqual(disk.filesHolding('walrus'), []);
  });

  it('picks up at the next start what a window on the old folder wrote afterwards', async () => {
    const shown = await disk.window().open('a');
    await shown.append(exchange('before'));
    await start();
    await shown.append(exchange('after'));
    await disk.close();
    await start();
    assert.deepEqual(await said(home, 'a'), ['before', 'after']);
  });

  it('says why a folder cannot be used, and goes on where the history is', async () => {
    await storeEverything();
    await start();
    fs.writeFileSync(path.join(disk.base, 'file'), '');
    for (const [setting, cause] of [
      [path.join(disk.base, 'file', 'history'), /is a file/],
      ['relative/path', /must be absolute/],
      [folderOf(home, SHOP), /inside one workspace's history/],
    ]) {
      const { root, notices } = await start(setting);
      assert.match(notices[0].text, cause);
      assert.equal(root, home);
    }
    await assertWholeIn(home);
  });

  it("uses a container's git folder, or says that a rebuild erases the history", async () => {
    const [repository, plain] = ['repository', 'plain'].map((name) => path.join(disk.base, name));
    fs.mkdirSync(path.join(repository, '.git'), { recursive: true });
    const choice = { remoteName: 'dev-container' };
    assert.deepEqual(await findHistoryFolder(choice, repository), {
      path: path.join(repository, '.git', 'cairn'),
      isLostOnRebuild: false,
    });
    assert.equal((await findHistoryFolder(choice, plain)).isLostOnRebuild, true);
  });

  it('says so when workspaceState lists conversations that the folder lacks', async () => {
    const state = await disk.write('b', exchange('fruit'), {
      state: await disk.write('a', exchange('boats')),
    });
    assert.deepEqual(await disk.window({ state }).store.folderNotices(), []);
    const [notice] = await disk.window({ state, root: home }).store.folderNotices();
    assert.match(notice.text, /lacks 1 conversation .* "boats"/);
  });
});
