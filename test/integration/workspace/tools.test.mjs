import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { PIECE_LENGTH } from '../../../src/core/secrets/pieces.ts';
import { assertError, numberedLines, project, TOKEN, useSandbox } from './project.mjs';

describe('workspace tools', () => {
  useSandbox();

  it('check trust and folders each time they run', async () => {
    const { editor, workspace, call, read } = project({ 'a.txt': 'one' });
    assert.equal(await read('a.txt'), '1\tone');
    editor.state.trusted = false;
    assert.equal(workspace.isReadable(), false);
    assertError(await call('read_file', { path: 'a.txt' }), /not trusted/);
    Object.assign(editor.state, { trusted: true, folders: [] });
    assert.equal(workspace.isReadable(), false);
    assertError(await call('list_files', {}), /No folder is open/);
  });

  it('name what is wrong with a call', async () => {
    const { call } = project({ 'src/a.txt': 'one' });
    for (const [tool, input, reason] of [
      ['write_file', {}, /no tool named "write_file"/],
      ['read_file', {}, /"path" is required/],
      ['read_file', { path: 7 }, /path must be a string/],
      ['read_file', { path: 'a\0b' }, /not a valid path/],
      ['read_file', { path: 'src' }, /is a folder/],
      ['read_file', { path: 'b.txt' }, /b\.txt does not exist/],
      ['read_file', { path: 'src/a.txt', start_line: 0 }, /whole number from 1/],
      ['read_file', { path: 'src/a.txt', start_line: 1.5 }, /whole number from 1/],
      ['read_file', { path: 'src/a.txt', start_line: 2 }, /has 1 line\./],
      ['search_workspace', { query: '' }, /must not be empty/],
      ['search_workspace', { query: 'a\nb' }, /one line/],
      ['search_workspace', { query: 'a'.repeat(1001) }, /at most 1,000/],
      ['list_files', { glob: ['*'] }, /glob must be a string/],
      ['list_files', { glob: '../*' }, /outside the workspace/],
      ['list_files', { glob: `${'*a'.repeat(60)}b` }, /at most 4 stars/],
    ]) {
      assertError(await call(tool, input), reason);
    }
  });

  it('never answer with a blank', async () => {
    const { read, search, list } = project({ 'empty.txt': '' });
    assert.equal(await read('empty.txt'), 'empty.txt is empty.');
    assert.equal(await search('x'), 'No matches.');
    assert.deepEqual(await list('*.ts'), ['No files match.']);
  });

  it('keep to any byte limit without breaking a character', async () => {
    const { call } = project({ '🚀.txt': numberedLines(3, () => '🚀'.repeat(400)) });
    for (const maxBytes of [20, 200, 201, 202, 203, 1000]) {
      for (const tool of ['read_file', 'search_workspace', 'list_files']) {
        const { text } = await call(tool, { path: '🚀.txt', query: '🚀' }, { maxBytes });
        assert.ok(text.trim() && text.isWellFormed() && !text.includes('\uFFFD'), text);
        assert.ok(Buffer.byteLength(text) <= maxBytes);
      }
    }
  });

  it('stop when asked to', async () => {
    const { call } = project({ 'a.txt': 'one' });
    for (const tool of ['read_file', 'search_workspace', 'list_files']) {
      const stop = new AbortController();
      const running = call(tool, { path: 'a.txt', query: 'one' }, { signal: stop.signal });
      stop.abort();
      assertError(await running, /^Stopped\.$/);
    }
  });

  it('see unsaved edits', async () => {
    const { editor, path, read, search } = project({ 'a.txt': 'saved', '.env': 'A=1' });
    editor.state.unsaved = { [path('a.txt')]: 'first\r\nedited', [path('.env')]: 'edited' };
    assert.equal(await read('a.txt'), '1\tfirst\n2\tedited');
    assert.equal(await search('edited'), 'a.txt:2: edited');
    assert.equal(await search('saved'), 'No matches.');
  });

  it("put the folder's name first when there are several", async () => {
    const other = project({ 'a.txt': 'word two' }, { name: 'other/app' });
    const { editor, root, workspace, read, search, list } = project({ 'a.txt': 'word one' }, { name: 'app' });
    editor.state.folders = [root, other.root];
    assert.deepEqual(await list(), ['app-2/a.txt', 'app/a.txt']);
    assert.deepEqual(await list('app/**'), ['app/a.txt']);
    assert.equal(await read('app-2/a.txt'), '1\tword two');
    assert.equal(await search('word'), 'app/a.txt:1: word one\napp-2/a.txt:1: word two');
    assert.deepEqual(await workspace.locate('app-2/a.txt'), [other.path('a.txt')]);
  });

  describe('read_file', () => {
    it('gives 250 lines and says how to go on', async () => {
      const { read } = project({ 'a.txt': numberedLines(500) });
      const first = (await read('a.txt')).split('\n');
      assert.deepEqual([first.length, first[249]], [251, '250\tline 250']);
      assert.match(first[250], /start_line 251 /);
      assert.match(await read('a.txt', 251), /^251\tline 251\n[^]*\n500\tline 500$/);
    });

    it('loses no line when bytes end a page', async () => {
      const { read } = project({ 'a.txt': numberedLines(200) });
      const seen = [];
      for (let start = 1; start;) {
        const page = await read('a.txt', start, { maxBytes: 500 });
        seen.push(...page.match(/(?<=\t).*/g));
        start = Number(/start_line (\d+)/.exec(page)?.[1]);
      }
      assert.equal(`${seen.join('\n')}\n`, numberedLines(200));
    });

    it('cuts a minified line visibly and goes on after it', async () => {
      const { read } = project({ 'a.js': `${'f(1);'.repeat(200_000)}\nend` });
      assert.match(await read('a.js'), /^1\tf\(1\);.*\[line cut.*\n.*start_line 2 /);
      assert.equal(await read('a.js', 2), '2\tend');
    });

    it('pages through a long file, and refuses one that the editor would not give', async () => {
      const { path, read, attach } = project({ 'huge.log': numberedLines(300_000) });
      assert.match(await read('huge.log', 200_001), /^200001\tline 200001\n/);
      assert.deepEqual(await attach('huge.log', 10), {
        kind: 'text',
        name: 'huge.log',
        text: 'line 1\nlin',
        cut: true,
      });
      truncateSync(path('huge.log'), 51 * 1024 ** 2);
      assert.match((await attach('huge.log')).reason, /too large: the limit is 50 MB/);
    });
  });

  describe('search_workspace', () => {
    it('takes the query literally', async () => {
      const queries = ['a.*b', '--open-files-in-pager=x', '$(id)', '\\E(', '"quoted"'];
      const { search } = project({ 'a.txt': `axxb\n${queries.join('\n')}` });
      for (const [index, query] of queries.entries()) {
        assert.equal(await search(query), `a.txt:${index + 2}: ${query}`);
      }
    });

    it('gives 100 lines and says when there are more', async () => {
      const { search } = project({ 'a.txt': numberedLines(100), 'b.md': 'line' });
      assert.equal((await search('line', '*.txt')).split('\n').at(-1), 'a.txt:100: line 100');
      assert.match(await search('line'), /a\.txt:100: line 100\n\[There are more matches/);
    });

    it('shows the part of a long line that matches, wherever blocks end', async () => {
      for (const offset of [-12, -6, 0, 500_000]) {
        const { search } = project({
          'a.js': `\n${'z'.repeat(PIECE_LENGTH + offset)}the;needle${'z'.repeat(200_000)}`,
        });
        assert.match(await search('the;needle'), /^a\.js:2: …z{80}the;needlez{150}…$/);
      }
    });
  });

  describe('list_files', () => {
    it('gives the 300 paths nearest the top and counts the rest', async () => {
      const deep = Object.fromEntries(Array.from({ length: 304 }, (_, index) => [`a/${index}.txt`, '']));
      const lines = await project({ ...deep, 'z.txt': '' }).list();
      assert.deepEqual([lines.length, lines[0]], [301, 'z.txt']);
      assert.match(lines[300], /There are 5 more/);
    });

    it('understands globs', async () => {
      const { list } = project({
        'a.ts': '',
        'src/b.ts': '',
        'src/[id]/c.tsx': '',
        [`${'a'.repeat(200)}.md`]: '',
      });
      for (const [glob, expected] of [
        ['*.ts', ['a.ts', 'src/b.ts']],
        ['./*.ts', ['a.ts']],
        ['src/*.ts', ['src/b.ts']],
        ['src', ['src/[id]/c.tsx', 'src/b.ts']],
        ['src/**/*.{ts,tsx}', ['src/[id]/c.tsx', 'src/b.ts']],
        ['src/[id]/*', ['src/[id]/c.tsx']],
        ['[b-c].t?', ['src/b.ts']],
        ['!*.{md,tsx}', ['a.ts', 'src/b.ts']],
      ]) {
        assert.deepEqual(await list(glob), expected, glob);
      }
    });

    it('keeps one star within one folder', async () => {
      const { list } = project({ 'src/a.ts': '', 'src/deep/b.ts': '' });
      assert.deepEqual(await list('src/*'), ['src/a.ts']);
    });
  });

  describe('masking', () => {
    it('hides a token from reading, searching and guessing', async () => {
      const { read, search } = project({ 'a.js': `connect('${TOKEN}');` });
      assert.equal(await read('a.js'), "1\tconnect('[masked]');");
      assert.equal(await search('connect'), "a.js:1: connect('[masked]');");
      assert.equal(await search(TOKEN.slice(0, 8)), 'No matches.');
      assert.doesNotMatch(await read('a.js', 1, { maxBytes: 190 }), /ghp/);
    });

    it("hides a private key's body wherever a page or a block begins", async () => {
      const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({
        type: 'pkcs8',
        format: 'pem',
      });
      const body = key.split('\n').slice(1, -2);
      for (const linesBefore of [0, PIECE_LENGTH / 8 - 100, PIECE_LENGTH / 8 - 2]) {
        const { read, search } = project({
          'notes.txt': 'a line.\n'.repeat(linesBefore) + key + numberedLines(3),
        });
        const page = await read('notes.txt', linesBefore + 3);
        assert.ok(
          body.every((line) => !page.includes(line)),
          page,
        );
        assert.match(page, new RegExp(`\n${linesBefore + body.length + 3}\tline 1\n`));
        assert.equal(await search(body.at(-2).slice(0, 20)), 'No matches.');
      }
    });
  });
});
