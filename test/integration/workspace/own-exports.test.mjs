import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { localTime } from '../../../src/editor/local-time.ts';
import { History } from '../../support/history.mjs';
import { assertError, project, useSandbox } from './project.mjs';

const history = new History();
history.exchange('The walnut plan', 'Noted');
const records = [{ id: 'c', entries: history.entries }];
const instructions = { type: 'project', id: 'p', at: 0, name: 'AGENTS.md', text: 'Be brief.' };
const asMarkdown = (exported) => [...markdownExport(exported, { formatTime: localTime })].join('');
const json = [...jsonExport(records)].join('');
const markdown = asMarkdown(records);
const firstRelease = readFileSync(new URL('../../fixtures/v1/export.json', import.meta.url), 'utf8');

const EXPORTS = {
  'cairn-2026-01-05.json': json,
  'cairn-2026-01-05.md': markdown,
  'notes/renamed': markdown.replaceAll('\n', '\r\n'),
  'wide.txt': Buffer.from(`\uFEFF${markdown}`, 'utf16le'),
  'minified.js': JSON.stringify(JSON.parse(json)),
  'first-release.dat': firstRelease.replace('"text":"', '"text":"walnut '),
  'with-instructions.md': asMarkdown([{ id: 'c', entries: [instructions, ...history.entries] }]),
  'AGENTS.md': markdown,
};

describe("Cairn's own exports", () => {
  useSandbox();

  it('are not read, searched, listed or taken for instructions, under any name', async () => {
    const here = project({ ...EXPORTS, 'plain.md': '# A walnut' });
    here.link('link.txt', 'cairn-2026-01-05.md');
    for (const path of [...Object.keys(EXPORTS), 'link.txt'])
      assertError(await here.call('read_file', { path, start_line: 3 }), /withheld: it is an export/);
    assert.equal(await here.search('walnut'), 'plain.md:1: # A walnut');
    assert.deepEqual(await here.list(), ['plain.md']);
    assert.equal(await here.workspace.projectInstructions(10_000), undefined);
  });

  it('stay withheld while an unsaved edit has removed their start', async () => {
    const here = project({ 'chat.md': markdown });
    here.editor.state.unsaved[here.path('chat.md')] = 'The walnut plan';
    assert.equal(await here.search('walnut'), 'No matches.');
  });

  it('are left out of @diff when new, staged, changed, replaced or removed', async () => {
    const here = project({ 'changed.json': json, 'replaced.md': markdown, 'removed.md': markdown });
    here.commit();
    rmSync(here.path('removed.md'));
    here.write({
      'changed.json': json.replace('Noted', 'Seen'),
      'replaced.md': 'Gone',
      'staged.md': markdown,
    });
    here.git('add', 'staged.md');
    here.write({ 'new.md': markdown, 'plain.txt': 'A hazelnut' });
    const { text } = await here.mention('diff');
    assert.doesNotMatch(text, /walnut/);
    assert.match(text, /^\[Left out: 5 exports [^]*\+A hazelnut/);
  });

  it('can still be attached', async () => {
    const here = project({ 'chat.md': markdown });
    assert.match((await here.attach('chat.md')).text, /walnut/);
    assert.match((await here.mention('chat.md')).text, /walnut/);
  });

  it('do not include a document that quotes one', async () => {
    const here = project({ 'formats.md': `# Formats\n\n~~~\n${markdown}\n${json}~~~\n` });
    assert.match(await here.read('formats.md'), /walnut/);
  });
});
