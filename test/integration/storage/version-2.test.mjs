// The fixtures are frozen: every later version must go on opening them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { importFile } from '../../support/import-fuzz.mjs';
import { Disk } from './disk.mjs';

const FIXTURES = new URL('../../fixtures/v2/', import.meta.url);
const textOf = (name) => fs.readFileSync(new URL(name, FIXTURES), 'utf8');

describe('history as version 2 wrote it', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  function assertJournalIsTheFixture() {
    const entryLines = (text) => text.trimEnd().split('\n').slice(1);
    const [written, frozen] = [fs.readFileSync(disk.journal('sample'), 'utf8'), textOf('sample.jsonl')].map(
      entryLines,
    );
    assert.deepEqual(
      written.map((line) => JSON.parse(line)),
      frozen.map((line) => JSON.parse(line)),
    );
    assert.equal(written.at(-1), frozen.at(-1));
  }

  it('opens a journal with its attachment and its draft', async () => {
    fs.cpSync(FIXTURES, disk.folder, { recursive: true });
    const { store, open } = disk.window();
    const { exchanges } = (await open('sample')).conversation;
    assert.deepEqual(
      exchanges.map(({ message }) => message.text),
      ['Why is page 2 empty? 東京 🚀', 'And page 3?'],
    );
    assert.equal(atob(exchanges[0].message.attachments[0].data).slice(1, 4), 'PNG');
    assert.equal(store.draft('sample').text, 'Half a thought');
  });

  it('opens a state, and makes the journal again from it', async () => {
    const { store, open } = disk.window({ state: `{"cairn.history":${textOf('state.json')}}` });
    const id = await store.currentId();
    assert.equal(store.draft(id).text, 'Half a thought');
    await open(id);
    await store.flush();
    assertJournalIsTheFixture();
    assert.equal(store.draft(id).text, 'Half a thought');
  });

  it('opens an export, and makes the journal again from it', async () => {
    await disk.window().store.adopt(importFile(textOf('export.json')).records[0], { persist: true });
    assertJournalIsTheFixture();
  });
});
