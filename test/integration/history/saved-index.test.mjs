import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { fillerChat } from '../../bench/memory/planted.mjs';
import { withDiskFaults } from '../../support/disk-faults.mjs';
import { History } from '../../support/history.mjs';
import { useHistoryFolder } from '../../support/history-folder.mjs';

const ALL = { others: { allBut: [] } };

describe('the index beside a journal', () => {
  const place = useHistoryFolder();
  const indexFile = () => path.join(place.folder, 'a.index');
  const answers = async (ask) => [
    await ask('rank', { query: 'walrus parser | slow cache', ...ALL }),
    await ask('find', { query: 'walr', shown: 5 }),
  ];

  function chat(exchanges) {
    const history = new History();
    for (const pair of fillerChat(1, exchanges)) history.exchange(...pair);
    history.exchange('The walrus is called Otto.');
    place.write('a', history);
    return history;
  }

  it('is owner-only, and serves a new window without the journal being read whole', async () => {
    chat(20);
    const first = await answers(place.open());
    if (process.platform !== 'win32') assert.equal(fs.statSync(indexFile()).mode & 0o777, 0o600);
    assert.deepEqual(
      await withDiskFaults(
        place.folder,
        ({ name }) => name === 'open' && 'EIO',
        () => answers(place.open()),
      ),
      first,
    );
    assert.equal(first[1][0].excerpt.join('|'), 'The |walr|us is called Otto.');
  });

  for (const [what, damage] of [
    ['cut short', (bytes) => bytes.subarray(0, 100)],
    ['changed in one byte', (bytes) => bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1)],
    ['empty', () => ''],
  ]) {
    it(`is made again when it is ${what}`, async () => {
      chat(20);
      const first = await answers(place.open());
      const whole = fs.readFileSync(indexFile());
      fs.writeFileSync(indexFile(), damage(whole));
      assert.deepEqual(await answers(place.open()), first);
      assert.equal(fs.statSync(indexFile()).size, whole.length);
    });
  }

  it('answers as a fresh one does after its journal has grown, and has changed far up', async () => {
    const history = chat(2000);
    const ask = place.open();
    await answers(ask);
    const [{ id: first }] = history.conversation.exchanges;
    for (const change of [
      () => history.exchange('The walrus parser is slow.'),
      () => history.add({ type: 'leave-out', message: history.conversation.exchanges.at(-1).id, on: true }),
      () => history.answer((history.add({ type: 'again', message: first }), first), 'A walrus in the cache.'),
    ]) {
      const known = history.entries.length;
      change();
      fs.appendFileSync(
        path.join(place.folder, 'a.jsonl'),
        history.entries
          .slice(known)
          .map((entry) => `${JSON.stringify(entry)}\n`)
          .join(''),
      );
      while (!(await ask('update')));
      const [followed, saved] = [await answers(ask), await answers(place.open())];
      fs.rmSync(indexFile());
      assert.deepEqual([followed, saved], Array(2).fill(await answers(place.open())));
    }
  });

  it('goes when its journal is gone', async () => {
    chat(1);
    await answers(place.open());
    fs.rmSync(path.join(place.folder, 'a.jsonl'));
    const ask = place.open();
    while (!(await ask('update')));
    assert.deepEqual(fs.readdirSync(place.folder), []);
  });
});
