import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { replyText } from '../../../src/core/conversation/exchange.ts';
import { readEntry } from '../../../src/core/conversation/read-entry.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { fullDisk, withDiskFaults } from '../../support/disk-faults.mjs';
import { importFile } from '../../support/import-fuzz.mjs';
import { Disk, exchange, questions, SHOP, stamped } from './disk.mjs';

const FIXTURES = new URL('../../fixtures/future/', import.meta.url);
const linesOf = (file) => fs.readFileSync(file, 'utf8').trimEnd().split('\n').slice(1);
const LINES = linesOf(new URL('sample.jsonl', FIXTURES));
const UNKNOWN = LINES.filter((line) => readEntry(JSON.parse(line)).type === 'unknown');
const exported = (id, entries) => [...jsonExport([{ id, entries }])].join('');

describe('history from a later Cairn', () => {
  let disk;
  beforeEach(() => {
    disk = new Disk();
    fs.cpSync(FIXTURES, disk.folder, { recursive: true });
  });
  afterEach(() => disk.remove());

  function assertKept(id, lines = UNKNOWN) {
    const stored = linesOf(disk.journal(id));
    for (const line of lines) assert.ok(stored.includes(line), line);
    assert.deepEqual(JSON.parse(stored.find((line) => line.includes('"mood"'))).mood, { 1: 2, 2: 1 });
  }
  const assertFileKept = (id) =>
    assert.ok(disk.filesHolding('sound of a heron').some((file) => file.includes(`${id}.files`)));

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

  it('is shown without the lines that are not understood, says so, and goes on', async () => {
    const shown = await disk.window().open('sample');
    const { exchanges } = shown.conversation;
    assert.deepEqual(questions(shown).slice(0, 2), ['And the next?', 'One more?']);
    assert.deepEqual(exchanges.map(replyText), ['', '', 'Plain.']);
    assert.match(shown.problems.join(), /^Parts of this conversation are not shown/);
    await shown.append(exchange('more'));
    assert.equal(questions(await disk.window().open('sample')).at(-1), 'more');
  });

  for (const way of ['Clear and Undo', 'Recover']) {
    it(`goes byte for byte through ${way}, with its files`, async () => {
      const id = await copies[way](disk.window());
      assertKept(id);
      assertFileKept(id);
    });
  }

  it('goes byte for byte through workspaceState, with the exchanges that are shown', async () => {
    assertKept(
      await copies.workspaceState(disk.window()),
      UNKNOWN.filter((line) => /"m[23]e"/.test(line)),
    );
  });

  it('keeps every value through export and import', async () => {
    const id = await copies['export and import'](disk.window());
    const valuesOf = (lines) => lines.map((line) => JSON.parse(line));
    assert.deepEqual(valuesOf(linesOf(disk.journal(id))), valuesOf(LINES));
  });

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
      assertFileKept('sample');
    });

    it(`is erased with the exchange that it names, files included${where}`, async () => {
      await erase('m1');
      assert.deepEqual([disk.filesHolding('heron'), disk.filesHolding('pixels')], [[], []]);
      assert.equal(disk.filesHolding('Staging').length, 1);
    });
  }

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
    assert.equal(questions(await open('sample')).length, 3);
    assert.equal((await store.list()).length, 1);
    await store.clear('all');
    assert.deepEqual(disk.filesHolding('heron'), []);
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
        assert.equal((await disk.window().store.list())[0].title, 'And the next?');
        const { store, open } = disk.window();
        const shown = await open('sample');
        await shown.append(exchange('more'));
        assert.deepEqual([shown.saving.kind, questions(shown).length], ['newer-format', 3]);
        await assert.rejects(store.erase('sample', ['m4']), /newer version/);
        assert.deepEqual(fs.readFileSync(disk.journal('sample')), before);
        await store.clear('all');
        assert.deepEqual(disk.filesHolding('heron'), []);
      });

      for (const [way, copy] of Object.entries(copies)) {
        it(`stays read-only through ${way}`, async () => {
          const shown = await disk.window().open(await copy(disk.window()));
          assert.deepEqual([shown.saving.kind, questions(shown).length], ['newer-format', 3]);
        });
      }
    });
  }
});
