import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { fullDisk, withDiskFaults } from '../../support/disk-faults.mjs';
import { importFile } from '../../support/import-fuzz.mjs';
import { Disk, exchange, questions, SHOP, stamped } from './disk.mjs';

const FIXTURES = new URL('../../fixtures/future/', import.meta.url);
const linesOf = (file) => fs.readFileSync(file, 'utf8').trimEnd().split('\n').slice(1);
const LINES = linesOf(new URL('sample.jsonl', FIXTURES));
const PLAIN = /^\{"id":"(m4|m\d[sr]|m3")/;
const exported = (id, entries) => [...jsonExport([{ id, entries }])].join('');

describe('history from a later Cairn', () => {
  let disk;
  beforeEach(() => {
    disk = new Disk();
    fs.cpSync(FIXTURES, disk.folder, { recursive: true });
  });
  afterEach(() => disk.remove());

  function assertKept(id) {
    const stored = linesOf(disk.journal(id));
    for (const line of LINES.filter((each) => !PLAIN.test(each))) assert.ok(stored.includes(line), line);
    assert.ok(disk.filesHolding('sound of a heron').some((file) => file.includes(`${id}.files`)));
  }

  /** Each makes a copy of the conversation by another way, and gives the copy's id. */
  const copies = {
    'Clear and Undo': async ({ store }) => (await store.restore((await store.clear('all')).cleared[0])).id,
    'export and import': async ({ store }) => {
      const [record] = importFile(exported('copy', await store.read('sample'))).records;
      return (await store.adopt(record, { persist: true })).id;
    },
    Recover: async ({ store }) => {
      const moved = disk.window({ workspace: { ...SHOP, uri: 'file:///moved' } }).store;
      for await (const { entries } of moved.readWorkspace(path.basename(disk.folder)))
        await store.adopt({ id: 'copy', entries }, { persist: true });
      return 'copy';
    },
    workspaceState: async ({ store, open, savedState }) => {
      await open('sample');
      store.setCurrent('sample');
      const state = await savedState();
      const elsewhere = new Disk();
      await elsewhere.window({ state }).open('sample');
      fs.rmSync(disk.folder, { recursive: true });
      fs.cpSync(elsewhere.folder, disk.folder, { recursive: true });
      await elsewhere.remove();
      return 'sample';
    },
  };

  it('is shown as far as it is understood, says so, and goes on', async () => {
    const shown = await disk.window().open('sample');
    const { exchanges } = shown.conversation;
    assert.deepEqual(exchanges.map(replyText), ['A heron.', 'An egret.', '', 'Plain.']);
    assert.deepEqual(exchanges[0].rounds[0].end.blocks, [{ type: 'text', text: 'A heron.' }]);
    const [audio, picture] = exchanges[0].message.attachments;
    assert.deepEqual([audio.name, audio.kind, atob(picture.data)], ['call.ogg', 'text', 'pixels']);
    assert.equal(exchanges[2].rounds[0].end.outcome.failure.detail, 'Dark.');
    assert.match(shown.problems.join(), /^Parts of this conversation are not shown/);
    await shown.append(exchange('more'));
    assert.equal(questions(await disk.window().open('sample')).at(-1), 'more');
  });

  for (const [way, copy] of Object.entries(copies)) {
    it(`goes byte for byte through ${way}`, async () => assertKept(await copy(disk.window())));
  }

  for (const [where, faultFor] of [
    ['', () => false],
    [' on a full disk', fullDisk()],
  ]) {
    const erase = (id) =>
      withDiskFaults(disk.root, faultFor, () => disk.window().store.erase('sample', [id]));

    it(`is kept byte for byte when another exchange is deleted${where}`, async () => {
      await erase('m4');
      assert.deepEqual(disk.filesHolding('walrus'), []);
      assertKept('sample');
    });

    it(`is erased with the exchange that it names, files included${where}`, async () => {
      await erase('m1');
      assert.deepEqual([disk.filesHolding('heron'), disk.filesHolding('pixels')], [[], []]);
      assert.equal(disk.filesHolding('Staging').length, 1);
    });
  }

  it('keeps its unknown parts when an attachment file is lost', async () => {
    fs.rmSync(disk.filesHolding('pixels')[0]);
    const { store, open } = disk.window();
    assert.match((await open('sample')).problems.join(), /"shot.png" is missing/);
    await store.erase('sample', ['m4']);
    assertKept('sample');
  });

  it('keeps an unknown field of an entry that an erasure changes', async () => {
    const limits = { budget: 1, maxMessages: 0, tokensBefore: 2, tokensAfter: 1 };
    const trim = stamped({ type: 'trim', through: 'm4', quotes: [], cause: 'user', ...limits, depth: 3 });
    disk.edit('sample', (text) => `${text}${JSON.stringify(trim)}\n`);
    await disk.window().store.erase('sample', ['m4']);
    assert.deepEqual(JSON.parse(linesOf(disk.journal('sample')).at(-2)), { ...trim, through: 'm3' });
  });

  it('does not get text back that was edited out of its export', async () => {
    const file = exported('copy', await disk.window().store.read('sample')).replace('"heron caf', '"a caf');
    const [record] = importFile(file).records;
    assert.doesNotMatch(exported('copy', record.entries), /heron caf/);
  });

  it('is listed and can be cleared when the name of a type has lost a letter', async () => {
    disk.edit('sample', (text) => text.replaceAll('"sent"', '"snt"'));
    const { store, open } = disk.window();
    assert.equal(questions(await open('sample')).length, 4);
    assert.equal((await store.list()).length, 1);
    await store.clear('all');
    assert.deepEqual(disk.filesHolding('heron'), []);
  });

  it('can be changed when an essential entry is understood', async () => {
    disk.edit('sample', (text) => text.replace('"type":"sent"', '"type":"sent","essential":true'));
    assert.equal((await disk.window().open('sample')).saving.kind, 'saved');
  });

  const readOnlySigns = {
    'a higher version': (text) => text.replace('"version":2', '"version":3'),
    'a higher version further on': (text) => `${text}{"format":"cairn-journal","version":3}\n`,
    'an essential entry': (text) => text.replace('"type":"milestone"', '"type":"cipher","essential":true'),
    'an essential field': (text) => text.replace('"mood"', '"essential":true,"mood"'),
  };
  for (const [sign, change] of Object.entries(readOnlySigns)) {
    describe(`with ${sign}`, () => {
      beforeEach(() => disk.edit('sample', change));

      it('opens read-only, is listed and can be cleared', async () => {
        const before = fs.readFileSync(disk.journal('sample'));
        assert.equal((await disk.window().store.list())[0].title, 'Which bird is this?');
        const { store, open } = disk.window();
        const shown = await open('sample');
        await shown.append(exchange('more'));
        assert.deepEqual([shown.saving.kind, questions(shown).length], ['newer-format', 4]);
        await assert.rejects(store.erase('sample', ['m4']), /newer version/);
        assert.deepEqual(fs.readFileSync(disk.journal('sample')), before);
        await store.clear('all');
        assert.deepEqual(disk.filesHolding('heron'), []);
      });

      for (const [way, copy] of Object.entries(copies)) {
        it(`stays read-only through ${way}`, async () => {
          const shown = await disk.window().open(await copy(disk.window()));
          assert.deepEqual([shown.saving.kind, questions(shown).length], ['newer-format', 4]);
        });
      }
    });
  }
});
