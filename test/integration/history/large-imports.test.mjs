import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { zipSync } from 'fflate';
import { readChats } from '../../../src/chat/history/read-chats.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { MAX_TEXT } from '../../../src/history/import/read-import.ts';
import { History } from '../../support/history.mjs';
import { importInWorker, toolFixture } from '../../support/import-fuzz.mjs';
import { threadWorker } from '../../support/jobs.mjs';

const PNG_START = Buffer.from('89504e470d0a1a0a0000000d494844520000000100000001', 'hex');
const screenshot = (bytes) => Buffer.concat([PNG_START, Buffer.alloc(bytes, 7)]).toString('base64');

describe('importing a large file', function () {
  this.timeout(120_000);
  let file;
  beforeEach(() => (file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-large-')), 'chats')));
  afterEach(() => fs.rmSync(path.dirname(file), { recursive: true }));

  function writeAndImport(pieces) {
    for (const piece of pieces) fs.appendFileSync(file, piece);
    assert.ok(fs.statSync(file).size > MAX_TEXT);
    return importInWorker(file, undefined, threadWorker());
  }

  it('reads whatever Cairn has exported', async () => {
    const image = {
      kind: 'image',
      name: 'shot.png',
      mediaType: 'image/png',
      data: screenshot(800_000),
      width: 1,
      height: 1,
    };
    const history = new History();
    for (let count = 0; count < 200; count++)
      history.add({ type: 'message', text: `Shot ${count}`, attachments: [image] });
    const { records } = await writeAndImport(jsonExport([{ id: 'shots', entries: history.entries }]));
    assert.deepEqual(records, [{ id: 'shots', entries: history.entries }]);
  });

  const logOf = (content) => {
    const result = {
      type: 'user',
      message: { content: [{ type: 'tool_result', tool_use_id: 'none', content }] },
    };
    return [toolFixture('claude-code.jsonl'), ...Array(220).fill(`${JSON.stringify(result)}\n`)];
  };

  it('reads a log that is nearly all screenshots', async () => {
    const { conversations } = await writeAndImport(
      logOf([{ type: 'image', source: { data: screenshot(750_000) } }]),
    );
    assert.deepEqual(
      conversations.map(({ title, typed }) => [title, typed]),
      [['Slow menu', 2]],
    );
  });

  it('refuses a log with more text than the limit, and names that', async () => {
    assert.match(
      (await writeAndImport(logOf('some text '.repeat(100_000)))).problem,
      /more than 200 MB of text/,
    );
  });

  it('reads a zip that is nearly all images', async () => {
    const files = {
      'photo.png': new Uint8Array(MAX_TEXT),
      'conversations.json': Buffer.from(toolFixture('chatgpt.json')),
    };
    assert.equal((await writeAndImport([zipSync(files, { level: 0 })])).conversations[0].title, 'Slow menu');
  });

  it('says so when its worker dies', async () => {
    const readChatFile = () => Promise.reject(new Error('The background work ended before it was finished.'));
    assert.match(
      (await readChats({ readChatFile }, { file })).problem,
      /^Reading it failed: The background work ended/,
    );
  });
});
