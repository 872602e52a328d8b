import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Disk, exchange, image, questions, stamped, until } from './disk.mjs';

describe('erasure', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  const SECRET = 'hunter2';
  const stored = { memoryOnly: false };
  const secretExchange = () =>
    exchange(`password ${SECRET}`, `You said ${SECRET}.`, {
      attachments: [image(SECRET), { kind: 'text', name: 'env', text: SECRET.repeat(5000) }],
    });

  it('takes an exchange out of every file, title and state, and leaves the rest whole', async () => {
    const secret = secretExchange();
    const rest = exchange('next', 'ok', { attachments: [image('harmless')] });
    await disk.write('a', [...secret, ...rest]);
    disk.edit('a', (text) => `${text}{"text":"torn ${SECRET}`);
    fs.writeFileSync(`${disk.journal('a')}.tmp`, SECRET);
    const window = disk.window();
    const shown = await window.open('a');
    window.store.setDraft('a', { text: 'typed', attachments: [], handoff: SECRET }, stored);
    await window.store.list();
    assert.equal(disk.filesHolding(SECRET).length, 5);

    await window.store.erase('a', [secret[0].id]);
    assert.deepEqual(disk.filesHolding(SECRET), []);
    assert.ok(!window.memento.json.includes(SECRET));
    assert.deepEqual(window.store.draft('a'), { text: 'typed', attachments: [] });
    assert.deepEqual([questions(shown), shown.problems], [['next'], []]);
    assert.equal((await window.store.list())[0].title, 'next');
    assert.deepEqual((await disk.window().store.read('a')).slice(0, -1), rest);
  });

  const erasures = {
    Delete: (store, message) => store.erase('a', [message.id]),
    Clear: (store) => store.clear(['a']),
  };
  for (const [name, erase] of Object.entries(erasures)) {
    it(`is not undone after ${name} by a stale state`, async () => {
      const secret = secretExchange();
      const state = await disk.write('a', secret);
      await erase(disk.window().store, secret[0]);
      const stale = disk.window({ state });
      assert.deepEqual(questions(await stale.open('a')), []);
      assert.ok(!(await stale.savedState()).includes(SECRET));
      assert.deepEqual(disk.filesHolding(SECRET), []);
    });

    it(`is not undone after ${name} by a window that is streaming the reply`, async () => {
      const [message, sent, reply, end] = secretExchange();
      const streaming = disk.window();
      const shown = await streaming.open('a');
      await shown.append([message, sent, reply]);
      await streaming.store.flush();
      await erase(disk.window().store, message);
      await shown.append([end]);
      assert.deepEqual(questions(shown), []);
      await until(() => !streaming.memento.json.includes(SECRET));
      assert.deepEqual(disk.filesHolding(SECRET), []);
    });

    it(`scrubs after ${name} the state of a window that shows another conversation`, async () => {
      const secret = secretExchange();
      await disk.write('a', secret);
      const other = disk.window();
      await other.open('b');
      other.store.setDraft('a', { text: '', attachments: [], handoff: SECRET }, stored);
      await other.store.list();
      assert.ok((await other.savedState()).includes(SECRET));
      await erase(disk.window().store, secret[0]);
      await until(() => !other.memento.json.includes(SECRET));
      await other.store.list();
      assert.deepEqual(disk.filesHolding(SECRET), []);
    });
  }

  it('clears a whole workspace and no other, and Undo brings it back under its own id', async () => {
    const workspace = { uri: 'file:///projects/blog', name: 'blog' };
    const secret = secretExchange();
    await disk.write('a', exchange('elsewhere'), { workspace });
    await disk.write('A b', secret);
    await disk.write('unlisted', [stamped({ type: 'setup', system: SECRET, tools: [] })]);
    fs.writeFileSync(`${disk.journal('crashed')}.tmp`, SECRET);
    const { store, memento, open } = disk.window();
    const shown = await open('A b');
    store.setDraft('new', { text: SECRET, attachments: [] }, stored);
    await store.list();

    const { cleared: records } = await store.clear('all');
    assert.deepEqual(disk.filesHolding(SECRET), []);
    assert.ok(!memento.json.includes(SECRET));
    assert.deepEqual(
      [shown.saving.kind, await store.list(), await store.read('A b')],
      ['cleared', [], undefined],
    );
    assert.equal(await disk.window({ state: memento.json }).store.currentId(), undefined);
    assert.deepEqual(questions(await disk.window({ workspace }).open('a')), ['elsewhere']);

    const { id } = await store.adopt(
      records.find((record) => record.id === 'A b'),
      { persist: true },
    );
    assert.equal(id, 'A b');
    assert.deepEqual(await disk.window().store.read(id), secret);
  });
});
