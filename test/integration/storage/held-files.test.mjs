import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { remove, writeAtomically } from '../../../src/disk/file-operations.ts';
import { documentAt } from '../../../src/editor/ports/open-document.ts';
import { withDiskFaults } from '../../support/disk-faults.mjs';

describe('a file that another program has open', () => {
  let folder;
  beforeEach(() => (folder = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-held-')))));
  afterEach(() => fs.rmSync(folder, { recursive: true }));

  function write(name) {
    fs.writeFileSync(path.join(folder, name), 'old');
    return path.join(folder, name);
  }

  it('is replaced or removed after a virus scanner has held it for two seconds', async () => {
    const [kept, gone] = [write('kept'), write('gone')];
    const freeAt = Date.now() + 2000;
    await withDiskFaults(
      folder,
      ({ name }) => Date.now() < freeAt && { rename: 'EPERM', rm: 'EBUSY' }[name],
      () => Promise.all([writeAtomically(kept, ['new']), remove(gone)]),
    );
    assert.deepEqual([fs.readdirSync(folder), fs.readFileSync(kept, 'utf8')], [['kept'], 'new']);
  });

  it("is found among the editor's documents under another spelling of its path", async () => {
    const file = write('a.txt');
    fs.symlinkSync(folder, path.join(folder, 'link'), 'junction');
    const documents = [
      { uri: { scheme: 'git', fsPath: file } },
      { uri: { scheme: 'file', fsPath: path.join(folder, 'other', 'a.txt') } },
      { uri: { scheme: 'file', fsPath: path.join(folder, 'link', 'a.txt') } },
    ];
    assert.equal(await documentAt(file, documents), documents[2]);
  });
});
