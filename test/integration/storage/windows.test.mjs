import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Disk, exchange, questions, until } from './disk.mjs';
import { killWriters, startWriter } from './writers.mjs';

describe('several windows', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  it('each keep the conversation that they add', async () => {
    await Promise.all([disk.write('a', exchange('from one')), disk.write('b', exchange('from two'))]);
    const titles = (await disk.window().store.list()).map(({ title }) => title);
    assert.deepEqual(titles.sort(), ['from one', 'from two']);
  });

  it('see every message of one conversation once, in one order', async () => {
    let seen = 0;
    const watching = await disk
      .window()
      .open('a', { onChange: () => (seen = watching.conversation.entries.length) });
    const writers = [1, 2, 3].map(() => startWriter(disk, { id: 'a', turns: 6 }));
    await Promise.all(writers.map(({ ended }) => ended));
    const confirmed = writers.flatMap(({ reports }) => reports.map(({ id }) => id));
    assert.equal(confirmed.length, 3 * 6 * 6);
    await until(() => seen === confirmed.length);

    const { entries } = watching.conversation;
    assert.deepEqual(entries, await disk.window().store.read('a'));
    assert.deepEqual(entries.map(({ id }) => id).sort(), confirmed.sort());
    const turns = entries.flatMap(({ type }) => (type === 'sent' || type === 'reply-end' ? [type] : []));
    assert.deepEqual(turns, Array(18).fill(['sent', 'reply-end']).flat());
  });

  it('hold a conversation one at a time, and hear when the hold ends', async () => {
    await disk.write('a', exchange('one'));
    let isFree = false;
    const onChange = async () => (isFree = !(await second.isLockedElsewhere()));
    const first = await disk.window().open('a');
    const second = await disk.window().open('a', { onChange });
    const release = await first.lockForReply();
    assert.equal(await second.lockForReply(), undefined);
    assert.deepEqual([await first.isLockedElsewhere(), await second.isLockedElsewhere()], [false, true]);
    await release();
    await until(() => isFree);
    const granted = (await Promise.all([first.lockForReply(), second.lockForReply()])).filter(Boolean);
    assert.equal(granted.length, 1);
    await granted[0]();
  });

  it('hear when a holder dies, and keep its reply so far', async () => {
    const writer = startWriter(disk, { id: 'a', turns: 1, keepHold: true });
    await until(() => writer.reports.length === 5);
    let changes = 0;
    const shown = await disk.window().open('a', { onChange: () => changes++ });
    assert.equal(await shown.isLockedElsewhere(), true);
    await writer.kill();
    await until(() => changes > 0);
    assert.equal(await shown.isLockedElsewhere(), false);
    assert.deepEqual(shown.conversation.exchanges[0].rounds[0].partial, [{ kind: 'text', text: 'one two' }]);
  });

  it("respect another host's hold until it goes stale", async () => {
    await disk.write('a', exchange('one'));
    const claim = path.join(disk.folder, 'locks', 'a.hold.elsewhere.99999999.x');
    fs.writeFileSync(claim, '');
    const shown = await disk.window().open('a');
    assert.equal(await shown.isLockedElsewhere(), true);
    fs.utimesSync(claim, 1, 1);
    assert.equal(await shown.isLockedElsewhere(), false);
    assert.deepEqual(questions(shown), ['one']);
  });

  it('lose and double nothing when a writer is killed, and are not blocked by its locks', async () => {
    const { confirmed, lost, doubled, blocked } = await killWriters(disk, { kills: 8, seed: 1 });
    assert.ok(confirmed >= 8);
    assert.deepEqual({ lost, doubled, blocked }, { lost: 0, doubled: 0, blocked: 0 });
  });
});
