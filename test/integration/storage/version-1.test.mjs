// The fixtures are frozen: every later version must go on opening them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { Disk, questions } from './disk.mjs';

const FIXTURES = new URL('../../fixtures/v1/', import.meta.url);

describe('history as version 1 wrote it', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  it('opens a journal with every type of entry and an attachment file', async () => {
    fs.cpSync(FIXTURES, disk.folder, { recursive: true });
    const shown = await disk.window().open('sample');
    const { entries, exchanges, title } = shown.conversation;
    assert.deepEqual([shown.problems, title], [[], 'Paging']);
    assert.equal(new Set(entries.map(({ type }) => type)).size, 26);
    assert.deepEqual(questions(shown), ['Why is page 2 empty? 東京 🚀', 'And page 3?']);
    assert.equal(Buffer.from(exchanges[0].message.attachments[1].data, 'base64').toString(), 'pixels');
  });

  it('opens a state, with its draft and what was unsaved', async () => {
    const state = `{"cairn.history":${fs.readFileSync(new URL('state.json', FIXTURES))}}`;
    const { store, open } = disk.window({ state });
    const shown = await open(await store.currentId());
    assert.deepEqual(questions(shown), ['Why is page 2 empty? 東京 🚀', 'And page 3?', 'Not saved yet']);
    assert.equal(store.draft('sample').text, 'Half a thought');
  });
});
