import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Disk, exchange, image, questions } from './disk.mjs';
import { fuzzJournalReader } from './reader-properties.mjs';

describe('the journal', () => {
  let disk;
  beforeEach(() => (disk = new Disk()));
  afterEach(() => disk.remove());

  const three = () => [...exchange('first'), ...exchange('second'), ...exchange('third')];

  it('is not made until there is an entry', async () => {
    const { store, open } = disk.window();
    assert.equal(await store.currentId(), undefined);
    await open('a');
    await store.flush();
    assert.deepEqual(await store.list(), []);
    assert.equal(fs.existsSync(disk.root), false);
  });

  it('gives entries back exactly, with large attachments from owner-only files', async () => {
    const attachments = [
      image('pixels'),
      { kind: 'text', name: 'big.log', text: '\ufeff東京🚀'.repeat(9000), cut: true },
      { kind: 'text', name: 'odd.log', text: '\ud800'.repeat(20_000) },
    ];
    const entries = exchange('look\n\u2028', 'ok', { attachments });
    const input = JSON.parse('{"z":1,"__proto__":{"a":2},"constructor":3}');
    entries[3].blocks.push({ name: 'read_file', type: 'tool_use', input, id: 'call' });
    await disk.write('a', entries);
    assert.equal(JSON.stringify(await disk.window().store.read('a')), JSON.stringify(entries));
    assert.equal(fs.readdirSync(path.join(disk.folder, 'a.files')).length, 2);
    if (process.platform !== 'win32') {
      for (const file of [disk.folder, ...disk.files()])
        assert.equal(fs.statSync(file).mode & 0o077, 0, file);
    }
  });

  it('names a missing attachment, and keeps its message', async () => {
    await disk.write('a', exchange('look', 'ok', { attachments: [image('pixels')] }));
    fs.rmSync(path.join(disk.folder, 'a.files'), { recursive: true });
    const shown = await disk.window().open('a');
    assert.deepEqual(questions(shown), ['look']);
    assert.match(shown.problems.join(), /"shot.png" is missing/);
    assert.match(shown.conversation.entries[0].attachments[0].text, /no longer available/);
  });

  it('keeps every id inside its folder, and apart from the others', async () => {
    const ids = [
      '../../../out',
      '/etc/x',
      'C:\\x',
      'con',
      'A',
      'a',
      '',
      '.',
      '\0',
      'x'.repeat(5000),
      'index',
    ];
    for (const id of ids) await disk.write(id, exchange('hello'));
    assert.deepEqual(new Set(disk.files().map(path.dirname)), new Set([disk.folder]));
    assert.deepEqual((await disk.window().store.list()).map(({ id }) => id).sort(), ids.sort());
  });

  const faults = {
    'cut short': [(text) => text.slice(0, -7), 11],
    'garbled in the middle': [(text) => text.replace('"text":"second"', '\xff\xfe junk'), 11],
    'changed in the name of a type': [(text) => text.replace('"type":"sent"', '"type":"sxnt"'), 12],
    'missing a line break': [(text) => text.replace(/("second".*)\n/, '$1#'), 12],
    'padded with NULs': [(text) => text + '\0'.repeat(4096), 12],
    'without its header': [(text) => text.slice(text.indexOf('\n') + 1), 12],
  };
  for (const [fault, [damage, readable]] of Object.entries(faults)) {
    it(`opens when ${fault}, says so, keeps the bytes and goes on`, async () => {
      await disk.write('a', three());
      disk.edit('a', damage);
      const damaged = fs.readFileSync(disk.journal('a'), 'latin1');
      const shown = await disk.window().open('a');
      assert.equal(shown.conversation.entries.length, readable);
      assert.equal(shown.problems.length, 1);
      await shown.append(exchange('fourth'));

      const reopened = await disk.window().open('a');
      assert.deepEqual(reopened.conversation.entries, shown.conversation.entries);
      assert.equal(reopened.conversation.entries.length, readable + 4);
      assert.deepEqual(reopened.conversation.queue, []);
      assert.ok(fs.readFileSync(disk.journal('a'), 'latin1').startsWith(damaged));
    });
  }

  it('gets a lost end back from the state', async () => {
    const entries = three();
    const state = await disk.write('a', entries);
    disk.edit('a', (text) => text.slice(0, -400));
    await disk.window({ state }).open('a');
    assert.deepEqual(await disk.window().store.read('a'), entries);
  });

  it('does not queue again a message that was lost from the middle', async () => {
    const state = await disk.write('a', three());
    disk.edit('a', (text) => text.replace('"text":"second"', '###'));
    assert.deepEqual((await disk.window({ state }).open('a')).conversation.queue, []);
  });

  it('is written again in full when it is deleted under an open window', async () => {
    const shown = await disk.window().open('a');
    await shown.append(three());
    fs.rmSync(disk.journal('a'));
    await shown.append(exchange('fourth'));
    assert.deepEqual(questions(await disk.window().open('a')), ['first', 'second', 'third', 'fourth']);
  });

  it('is not read again for a turn', async () => {
    const shown = await disk.window().open('a');
    await shown.append(three());
    const file = fs.openSync(disk.journal('a'), 'r+');
    fs.writeSync(file, '\0\0\0', fs.readFileSync(disk.journal('a')).indexOf('second'));
    fs.closeSync(file);
    await shown.append(exchange('fourth'));
    assert.deepEqual(shown.problems, []);
    assert.equal((await disk.window().open('a')).problems.length, 1);
  });

  it('survives any cut and any changed bytes', () => fuzzJournalReader({ runs: 60, seed: 1 }));
});
