import assert from 'node:assert/strict';
import { Zip, ZipDeflate, zipSync } from 'fflate';
import { MAX_TEXT } from '../../../src/history/import/read-import.ts';
import { importInWorker, toolFixture } from '../../support/import-fuzz.mjs';

const CLAUDE = toolFixture('claude-ai.json');
const zipOf = (files, options) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])),
      options,
    ),
  );

function claimingSize(size) {
  const zip = zipOf({ 'conversations.json': CLAUDE });
  zip.writeUInt32LE(size, zip.indexOf('PK\x01\x02') + 24);
  return zip;
}

describe('importing a zip', () => {
  it('reads the chats in it, stored or packed, and nothing else', async () => {
    const files = {
      'users.json': '[{"uuid":"u"}]',
      'data/conversations.json': CLAUDE,
      '__MACOSX/._conversations.json': '\0\0',
      'a.png': '\0',
    };
    for (const level of [0, 6])
      assert.deepEqual(
        await importInWorker(zipOf(files, { level })),
        await importInWorker(Buffer.from(CLAUDE)),
      );
  });

  it('reads one that was written as a stream', async () => {
    const chunks = [];
    const zip = new Zip((_error, chunk) => chunks.push(chunk));
    const member = new ZipDeflate('conversations.json');
    zip.add(member);
    member.push(Buffer.from(CLAUDE), true);
    zip.end();
    assert.deepEqual(await importInWorker(Buffer.concat(chunks)), await importInWorker(Buffer.from(CLAUDE)));
  });

  it('reads every part of a split export, oldest first, and names a part that it cannot read', async () => {
    const text = toolFixture('chatgpt.json');
    const older = text.replace('"c1"', '"c0"').replace('Slow menu', 'Older').replaceAll('17410', '17400');
    const files = {
      'conversations-000.json': text,
      'conversations-001.json': older,
      'conversations-002.json': 'oops',
    };
    const { conversations, changes } = await importInWorker(zipOf(files));
    assert.deepEqual(
      conversations.map(({ title }) => title),
      ['Older', 'Slow menu'],
    );
    assert.ok(changes.includes('Skipped 1 file without readable chats ("conversations-002.json").'));
  });

  const changed = zipOf({ 'conversations.json': CLAUDE }, { level: 0 });
  changed.write('850', changed.indexOf('750'));
  const refusals = {
    'is too large when unpacked': [claimingSize(MAX_TEXT + 1), /Unpacked.*more than 200 MB/],
    'unpacks to more than it says': [claimingSize(100), /damaged/],
    'has a changed byte': [changed, /damaged/],
    'is cut short': [changed.subarray(0, 500), /cut short/],
    'holds no chats': [zipOf({ 'package.json': '{}' }), /holds no chats/],
    'holds a cut file': [zipOf({ 'conversations.json': CLAUDE.slice(0, -9) }), /from claude\.ai.*cut short/],
  };
  for (const [name, [zip, problem]] of Object.entries(refusals)) {
    it(`refuses one that ${name}`, async () => assert.match((await importInWorker(zip)).problem, problem));
  }
});
