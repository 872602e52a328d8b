// After an update, other windows go on running the old code until they are reloaded.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { firstReleaseStore } from '../../support/first-release.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { Disk, exchange, image, questions, SHOP } from './disk.mjs';

describe('a window of the first release that is still open', () => {
  let disk, old, shownInOld, memento;
  const first = exchange('first', 'ok', { attachments: [image('pixels')] });

  beforeEach(async () => {
    disk = new Disk();
    memento = new FakeMemento();
    old = (await firstReleaseStore())({ root: disk.root, workspace: SHOP, memento });
    shownInOld = await old.open('a', { persist: () => true, onChange: () => {} });
    await shownInOld.append(first);
  });
  afterEach(async () => {
    await shownInOld.close();
    await old.flush();
    await disk.remove();
  });

  it('hands over its journal and its state, and keeps the journal until we add to it', async () => {
    old.setDraft('a', { text: 'Half a thought', attachments: [] }, { memoryOnly: false });
    await old.flush();
    const { store, open } = disk.window({ state: memento.json });
    const shown = await open(await store.currentId());
    assert.deepEqual([shown.conversation.entries, shown.problems], [first, []]);
    assert.equal(store.draft('a').text, 'Half a thought');
    await shownInOld.append(exchange('second'));
    await shown.refresh();
    assert.deepEqual(questions(shown), ['first', 'second']);
  });

  for (const [which, id] of [
    ['its own journal after we added to it', 'a'],
    ['a journal that we began', 'b'],
  ]) {
    it(`changes no byte of ${which}, and cannot hide it from us`, async () => {
      const later = exchange('later');
      later[3].blocks.push({ type: 'chart', points: [1, 2] });
      await disk.write(id, later);
      const before = fs.readFileSync(disk.journal(id));

      await old.append(id, exchange('from the old window'), { persist: true }).catch(() => {});
      await old.erase(id, [first[0].id]).catch(() => {});
      assert.ok(!(await old.list()).some((row) => row.id === id));
      assert.ok((await disk.window().store.list()).some((row) => row.id === id));
      await old.clear('all', { keep: false });
      assert.deepEqual(fs.readFileSync(disk.journal(id)), before);
      const shown = await disk.window().open(id);
      assert.deepEqual(questions(shown), id === 'a' ? ['first', 'later'] : ['later']);
      assert.equal(shown.saving.kind, 'saved');
    });
  }

  it('is told the new version once, however often we add', async () => {
    await disk.write('a', exchange('second'));
    await disk.write('a', exchange('third'));
    assert.deepEqual(fs.readFileSync(disk.journal('a'), 'utf8').match(/"version":\d/g), [
      '"version":1',
      '"version":2',
    ]);
  });

  it('heeds our Clear', async () => {
    await disk.window().store.clear(['a']);
    await shownInOld.append(exchange('walrus'));
    assert.deepEqual([shownInOld.saving.kind, disk.filesHolding('walrus')], ['cleared', []]);
  });
});
