import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { Disk, exchange, questions, until } from './disk.mjs';
import { startWriter } from './writers.mjs';

describe('a disk that cannot be written', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  it('lets the chat go on, says so, and catches up by itself', async () => {
    fs.writeFileSync(disk.root, '');
    const told = [];
    const { store, open } = disk.window();
    const shown = await open('a', { onChange: () => told.push(shown.saving.kind) });
    const release = await shown.lockForReply();
    await shown.append(exchange('one'));
    await release();
    const cause = 'a file stands where a folder should be (ENOTDIR)';
    assert.deepEqual(shown.saving, { kind: 'unsaved', cause, exceedsStateLimit: false });
    let isRetrying = true;
    shown.refresh().then(() => (isRetrying = false));
    for (; isRetrying; await setImmediate()) assert.equal(shown.saving.kind, 'unsaved');
    assert.equal((await store.list())[0].title, 'one');
    assert.equal((await store.read('a')).length, 4);

    fs.rmSync(disk.root);
    await until(() => told.at(-1) === 'saved');
    assert.deepEqual(questions(await disk.window().open('a')), ['one']);
  });

  it('keeps what is unsaved over a restart, and appends it once, after what others wrote', async () => {
    await disk.write('a', exchange('one'));
    const mend = disk.block();
    const window = disk.window();
    const shown = await window.open('a');
    await shown.append(exchange('unsaved'));
    await shown.close();
    await (await window.open('b')).close();
    const state = await window.savedState();
    mend();
    await disk.write('a', exchange('theirs'));
    await disk.window({ state }).store.flush();
    assert.deepEqual(questions(await window.open('a')), ['one', 'theirs', 'unsaved']);
    assert.equal(fs.readFileSync(disk.journal('a'), 'utf8').split('"unsaved"').length, 2);
  });

  it('says when the state is outgrown too, and still loses nothing', async () => {
    const mend = disk.block();
    const window = disk.window();
    const shown = await window.open('a');
    const entries = [1, 2, 3, 4].flatMap(() => exchange('é'.repeat(50_000)));
    await shown.append(entries);
    assert.equal(shown.saving.exceedsStateLimit, true);
    assert.ok(Buffer.byteLength(await window.savedState()) < 256_000);
    mend();
    await shown.refresh();
    assert.deepEqual(await disk.window().store.read('a'), entries);
  });

  it('refuses to erase, with the cause', async () => {
    const entries = exchange('one');
    await disk.write('a', entries);
    disk.block();
    const { store } = disk.window();
    await assert.rejects(store.erase('a', [entries[0].id]), /could not be deleted: a file stands where/);
    assert.match((await store.clear('all')).refusals[0], /a file stands where/);
    assert.deepEqual(await store.read('a'), entries);
  });

  it('leaves no half line when it fills up in the middle of a write', async () => {
    const writer = startWriter(disk, { id: 'a', turns: 3, padding: 3000, fileBlocks: 8 });
    assert.deepEqual(await writer.ended, [0, null]);
    const saved = writer.reports.filter(({ saving }) => saving.kind === 'saved');
    assert.ok(saved.length > 0);
    assert.match(writer.reports.at(-1).saving.cause, /EFBIG/);
    const shown = await disk.window().open('a');
    assert.deepEqual(shown.problems, []);
    assert.deepEqual(
      shown.conversation.entries.map(({ id }) => id),
      saved.map(({ id }) => id),
    );
  });
});
