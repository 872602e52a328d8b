import assert from 'node:assert/strict';
import { assertError, project, useSandbox } from './project.mjs';

const NAMES = [
  'cairn-2026-01-05.json',
  'notes/cairn-2026-01-05 (1).md',
  `history/workspaces/${'0a'.repeat(16)}/c7.jsonl`,
];
const FILES = Object.fromEntries(NAMES.map((name) => [name, 'The walnut plan']));

describe("Cairn's own files in the workspace", () => {
  useSandbox();

  it('are not read, searched, listed or shown in @diff', async () => {
    const here = project({ 'cairn-notes.md': '# A walnut' });
    here.commit();
    here.write(FILES);
    here.link('link.txt', NAMES[0]);
    for (const path of [...NAMES, 'link.txt'])
      assertError(await here.call('read_file', { path }), /withheld: it holds Cairn's conversations/);
    assert.equal(await here.search('walnut'), 'cairn-notes.md:1: # A walnut');
    assert.deepEqual(await here.list(), ['cairn-notes.md']);
    assert.doesNotMatch((await here.mention('diff')).text, /walnut/);
  });

  it('can still be attached from the editor', async () => {
    assert.match((await project(FILES).attach(NAMES[0])).text, /walnut/);
  });
});
