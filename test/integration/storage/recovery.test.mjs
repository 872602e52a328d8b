import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Disk, exchange, questions } from './disk.mjs';

describe('adopting and recovering', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  const persist = { persist: true };

  function project(name, remote) {
    const folder = path.join(disk.base, name);
    fs.mkdirSync(path.join(folder, '.git'), { recursive: true });
    if (remote)
      fs.writeFileSync(path.join(folder, '.git', 'config'), `[remote "origin"]\n\turl = ${remote}\n`);
    return { uri: `file://${folder}`, name, path: folder };
  }

  async function recover(store, key) {
    for await (const record of store.readWorkspace(key)) await store.adopt(record, persist);
    return (await store.list()).map(({ title }) => title);
  }

  it("shows a workspace nothing of another's", async () => {
    await disk.write('a', exchange('codename heron'));
    const { store, open } = disk.window({ workspace: { uri: '', name: 'No folder' } });
    assert.deepEqual([await store.currentId(), await store.list()], [undefined, []]);
    assert.deepEqual(questions(await open('a')), []);
  });

  it('makes no copy, even after the first was continued or partly deleted', async () => {
    const { store } = disk.window();
    const record = { id: 'a', entries: [...exchange('one'), ...exchange('two')] };
    assert.deepEqual(await store.adopt(record, persist), { id: 'a', added: true });
    await store.append('a', exchange('three'));
    await store.erase('a', [record.entries[0].id]);
    assert.deepEqual(await disk.window().store.adopt(record, persist), { id: 'a', added: false });
  });

  it('gives one new id when the id is in use with other words', async () => {
    const { store } = disk.window();
    const entries = exchange('mine');
    await store.adopt({ id: 'a', entries }, persist);
    const record = { id: 'a', entries: entries.with(0, { ...entries[0], text: 'theirs' }) };
    const { id, added } = await store.adopt(record, persist);
    assert.ok(added && id !== 'a');
    assert.deepEqual(await disk.window().store.adopt(record, persist), { id, added: false });
    assert.deepEqual([await store.read('a'), await store.read(id)], [entries, record.entries]);
  });

  it('finds a renamed folder by its repository, and stores no credentials', async () => {
    const shop = project('shop', 'https://me:t0ken@example.com/acme/shop.git');
    await disk.write('x', exchange('unrelated'), { workspace: project('blog') });
    await disk.write('a', exchange('older', 'ok', { at: 1000 }), { workspace: shop });
    await disk.write('b', exchange('newer', 'ok', { at: 9000 }), { workspace: shop });
    fs.renameSync(shop.path, `${shop.path}2`);
    const { store } = disk.window({ workspace: project('shop2', 'git@example.com:acme/shop') });

    const [{ key, ...found }, blog] = await store.otherWorkspaces();
    assert.deepEqual(found, {
      name: 'shop',
      location: shop.path,
      missing: true,
      lookalike: true,
      conversations: 2,
      drafts: 0,
    });
    assert.deepEqual([blog.missing, blog.lookalike], [false, false]);
    assert.deepEqual(await recover(store, key), ['newer', 'older']);
    assert.deepEqual(await recover(store, key), ['newer', 'older']);
    assert.deepEqual(disk.filesHolding('t0ken'), []);
    await assert.rejects(recover(store, '../..'), /no history/);
  });

  it('finds the history of a folder that has become part of a larger workspace', async () => {
    const shop = project('shop', 'https://example.com/acme/shop');
    await disk.write('a', exchange('before'), { workspace: shop });
    const file = path.join(shop.path, 'all.code-workspace');
    const { store } = disk.window({
      workspace: { uri: `file://${file}`, name: 'all', path: file, folderUris: [shop.uri] },
    });
    const [found] = await store.otherWorkspaces();
    assert.equal(found.lookalike, true);
    assert.deepEqual(await recover(store, found.key), ['before']);
  });
});
