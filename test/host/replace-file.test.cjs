// How an export reaches the disk, in the editor's own Node.
const assert = require('node:assert/strict');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { loadSource } = require('./source.cjs');

describe('Replacing a file', () => {
  const { replaceFile } = loadSource('editor/replace-file.ts');
  let folder, file, cancelling;

  beforeEach(() => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-'));
    file = path.join(folder, 'chat.md');
    fs.writeFileSync(file, 'Old');
    cancelling = new AbortController();
  });
  afterEach(() => fs.rmSync(folder, { recursive: true }));

  const contents = () =>
    fs.readdirSync(folder).map((name) => fs.readFileSync(path.join(folder, name), 'utf8'));

  function* interruptedBy(interrupt) {
    yield 'x'.repeat(1_000_000);
    interrupt();
    yield 'The end';
  }

  it('writes all of it', async () => {
    await replaceFile(file, ['New', ' text'], cancelling.signal);
    assert.deepEqual(contents(), ['New text']);
  });

  it('leaves only the old file after a failure halfway', async () => {
    const chunks = interruptedBy(() => assert.fail('Halfway'));
    await assert.rejects(replaceFile(file, chunks, cancelling.signal), /Halfway/);
    assert.deepEqual(contents(), ['Old']);
  });

  it('leaves only the old file when cancelled', async () => {
    const chunks = interruptedBy(() => cancelling.abort());
    await assert.rejects(replaceFile(file, chunks, cancelling.signal), { name: 'AbortError' });
    assert.deepEqual(contents(), ['Old']);
  });
});
