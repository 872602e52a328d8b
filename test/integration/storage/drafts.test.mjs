import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Disk, exchange, image, until } from './disk.mjs';

describe('drafts, when windows overwrite one workspaceState', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  async function type({ store }, id, text, { memoryOnly = false, ...rest } = {}) {
    store.setDraft(id, { text, attachments: [], ...rest }, { memoryOnly });
    await store.flush();
  }

  async function draftAfterReload(id, state) {
    const { store, open } = disk.window({ state });
    await open(id);
    return store.draft(id);
  }

  it('keeps each whole, in an owner-only file that is no conversation', async () => {
    const [left, right] = [disk.window(), disk.window()];
    const draft = { text: 'long 東京 '.repeat(40_000), attachments: [image('x'.repeat(300_000))] };
    left.store.setDraft('A/b', draft, { memoryOnly: false });
    await until(() => disk.files().some((file) => file.endsWith('.draft')));
    await type(right, 'b', 'short');
    assert.deepEqual(await draftAfterReload('A/b', await right.savedState()), draft);
    assert.deepEqual(await draftAfterReload('A/b', await left.savedState()), draft);
    assert.equal((await draftAfterReload('b', await left.savedState())).text, 'short');
    assert.deepEqual(await left.store.list(), []);
    assert.equal(await disk.window().store.locate('A/b'), 'A/b');
    if (process.platform !== 'win32')
      assert.equal(fs.statSync(path.join(disk.folder, 'b.draft')).mode & 0o077, 0);
  });

  it('takes the newer of the file and the state', async () => {
    const window = disk.window();
    await type(window, 'a', 'first');
    const stale = await window.savedState();
    await type(window, 'a', 'second');
    assert.equal((await draftAfterReload('a', stale)).text, 'second');
    // Windows keeps a watched folder until it is let go.
    await disk.close();
    disk.block();
    await type(window, 'a', 'third');
    assert.equal((await draftAfterReload('a', await window.savedState())).text, 'third');
  });

  it("does not bring a sent draft back from another window's state, unless the folder was lost", async () => {
    const window = disk.window();
    await type(window, 'a', 'walrus');
    const stale = await window.savedState();
    await type(window, 'a', '');
    assert.deepEqual(disk.filesHolding('walrus'), []);
    assert.equal(await draftAfterReload('a', stale), undefined);
    await disk.close();
    fs.rmSync(disk.root, { recursive: true });
    assert.equal((await draftAfterReload('a', stale)).text, 'walrus');
  });

  it("leaves a draft alone when another window's box is merely empty", async () => {
    const idle = disk.window();
    await idle.open('a');
    await type(disk.window(), 'a', 'walrus');
    await type(idle, 'a', '');
    assert.equal((await draftAfterReload('a')).text, 'walrus');
  });

  it('stays as it was saved while saving is off', async () => {
    const window = disk.window();
    await type(window, 'a', 'saved');
    for (const text of ['', 'saved walrus']) await type(window, 'a', text, { memoryOnly: true });
    await window.open('a');
    assert.deepEqual([disk.filesHolding('walrus'), window.store.draft('a').text], [[], 'saved walrus']);
    assert.equal((await draftAfterReload('a', await window.savedState())).text, 'saved');
  });

  it("outlives another window's draft for the same conversation, which is then sent", async () => {
    const [left, right] = [disk.window(), disk.window()];
    for (const window of [left, right]) await window.open('a');
    await type(left, 'a', 'mine');
    for (const text of ['the', 'theirs', '']) await type(right, 'a', text);
    for (const window of [left, right])
      assert.equal((await draftAfterReload('a', await window.savedState())).text, 'mine');
    assert.deepEqual(disk.filesHolding('"the'), []);
  });

  it('is stored with its secrets masked, wherever in a long text they are', async () => {
    const window = disk.window();
    const text = (value) => `${'Some words here.\n'.repeat(20_000)}password: ${value}\nThe end`;
    const attachment = { kind: 'text', name: 'users.csv:9', text: 'Hunter2!x', masked: '[masked]' };
    await type(window, 'a', text('Hunter2!x'), { attachments: [attachment] });
    await window.open('a');
    assert.ok(window.store.draft('a').text === text('Hunter2!x'));
    const state = await window.savedState();
    assert.ok((await draftAfterReload('a', state)).text === text('[masked]'));
    assert.deepEqual([disk.filesHolding('Hunter2'), state.includes('Hunter2')], [[], false]);
  });

  it('is cleared by a window that never saw it, and comes back with Undo', async () => {
    await type(disk.window(), 'a', 'walrus');
    const { store } = disk.window();
    const { cleared } = await store.clear('all');
    assert.deepEqual(disk.filesHolding('walrus'), []);
    const { id } = await store.restore(cleared[0]);
    await store.flush();
    assert.equal((await draftAfterReload(id)).text, 'walrus');
  });

  it('loses its handoff when another window deletes a message', async () => {
    const entries = exchange('walrus');
    await disk.write('a', entries);
    await type(disk.window(), 'a', 'typed', { handoff: 'About the walrus' });
    await disk.window().store.erase('a', [entries[0].id]);
    assert.deepEqual(disk.filesHolding('walrus'), []);
    assert.deepEqual(await draftAfterReload('a'), { text: 'typed', attachments: [] });
  });

  it('offers an unused conversation after a reload, but not one that another window is typing in', async () => {
    const { store } = disk.window();
    const startedAt = Date.now();
    await until(() => Date.now() > startedAt);
    await type(disk.window(), 'a', 'walrus');
    assert.equal(await store.unusedWithDraft(), undefined);
    assert.equal(await disk.window().store.unusedWithDraft(), 'a');
  });
});
