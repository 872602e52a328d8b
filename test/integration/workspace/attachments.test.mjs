import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { rmSync, truncateSync, utimesSync } from 'node:fs';
import { hideGit, numberedLines, project, TOKEN, useSandbox } from './project.mjs';

describe('what the user attaches', () => {
  useSandbox();

  describe('a picked file', () => {
    it('may be ignored, secret or elsewhere, and is not masked', async () => {
      const { attach } = project({ '.env': `A=${TOKEN}`, '.gitignore': '.env', '../far/notes.txt': 'far' });
      assert.deepEqual(await attach('.env'), { kind: 'text', name: '.env', text: `A=${TOKEN}` });
      assert.deepEqual(await attach('../far/notes.txt'), { kind: 'text', name: 'notes.txt', text: 'far' });
    });

    it('has its unsaved edits', async () => {
      const { editor, path, attach } = project({ 'src/a.ts': 'saved' });
      editor.state.unsaved[path('src/a.ts')] = 'edited';
      assert.deepEqual(await attach('src/a.ts'), { kind: 'text', name: 'src/a.ts', text: 'edited' });
    });

    it('is marked as cut only when something is missing', async () => {
      const { attach } = project({ 'a.txt': 'ab🚀\n' });
      assert.deepEqual(await attach('a.txt', 6), { kind: 'text', name: 'a.txt', text: 'ab🚀' });
      assert.deepEqual(await attach('a.txt', 5), { kind: 'text', name: 'a.txt', text: 'ab', cut: true });
    });

    it('is known for an image by its content, up to a size', async () => {
      const png = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
      const { attach, path } = project({ shot: png });
      assert.deepEqual(await attach('shot'), {
        kind: 'raw-image',
        name: 'shot',
        data: png.toString('base64'),
      });
      truncateSync(path('shot'), 31 * 1024 * 1024);
      assert.match((await attach('shot')).reason, /at most 30 MB/);
    });

    it('is refused with the reason', async () => {
      const { attach } = project({ 'src/empty.txt': '' });
      assert.equal((await attach('src')).reason, 'src is a folder, not a file.');
      assert.equal((await attach('gone.txt')).reason, 'gone.txt does not exist.');
      assert.equal((await attach('src/empty.txt')).reason, 'src/empty.txt is empty.');
    });
  });

  describe('a mention', () => {
    const values = async (workspace, query) => (await workspace.complete(query)).map(({ value }) => value);

    it('completes names before paths before scattered letters', async () => {
      const ranked = [
        'lib/deep/store.ts',
        'storefront.ts',
        'restore.ts',
        'a/store/x.ts',
        'SetTheOldRule.ts',
        's/t/o/r/e.ts',
      ];
      const { workspace } = project(Object.fromEntries([...ranked, 'Résumé.md'].map((name) => [name, ''])));
      assert.deepEqual(await values(workspace, 'store'), ranked.toSpliced(1, 0, 'a/store/'));
      assert.deepEqual(await values(workspace, 'resum'), ['Résumé.md']);
    });

    it('tells the keywords from files of the same name', async () => {
      const { workspace, mention } = project({ diff: 'a file' });
      assert.deepEqual(await values(workspace, ''), ['problems', 'terminal', 'diff', 'staged', './diff']);
      assert.equal((await mention('./diff')).text, 'a file');
    });

    it('reuses a recent listing until the folders change', async () => {
      const { workspace, editor, write } = project({ 'x1.txt': '' });
      await values(workspace, 'x');
      write({ 'x2.txt': '' });
      assert.deepEqual(await values(workspace, 'x'), ['x1.txt']);
      editor.state.folders = [];
      assert.deepEqual(await values(workspace, ''), ['problems', 'terminal']);
    });

    it('lists the active and open files first, but no withheld one', async () => {
      const { workspace, editor, path } = project({ 'a.ts': '', 'lib/b.ts': '', 'lib/c.ts': '', '.env': '' });
      editor.state.open = ['lib/c.ts', '.env', 'lib/b.ts'].map(path);
      assert.deepEqual((await values(workspace, '')).slice(0, 3), ['lib/c.ts', 'lib/b.ts', 'problems']);
      assert.deepEqual(await values(workspace, '.ts'), ['lib/c.ts', 'lib/b.ts', 'a.ts']);
    });

    it('goes on past a space only for a path that has one', async () => {
      const { workspace } = project({ 'Trip Notes/day 1.md': '' });
      assert.deepEqual(await values(workspace, 'Trip Notes/day'), ['Trip Notes/day 1.md']);
      assert.deepEqual(await values(workspace, 'tp ns'), []);
    });

    it('attaches a folder as its names and the files that fit, masked', async () => {
      const files = {
        'a.js': `key("${TOKEN}")`,
        'big.js': 'x'.repeat(5000),
        'c.js': 'third',
        '.env': 'hidden',
      };
      const { mention } = project({
        'libs/d.js': 'beside',
        ...Object.fromEntries(Object.entries(files).map(([name, text]) => [`lib/${name}`, text])),
      });
      const { text } = await mention('lib/', 1000);
      assert.match(text, /lib\/big\.js\n[^]*key\("\[masked\]"\)[^]*third$/);
      assert.doesNotMatch(text, /xxx|hidden|\.env|beside/);
    });

    it("attaches a symbol's definition, and offers none from a withheld file", async () => {
      const { workspace, editor, path, mention } = project({
        'a.js': 'one\nfunction walk() {\n}\nfour\n',
        'out.js': '',
        '.gitignore': 'out.js',
      });
      editor.state.symbols = ['a.js', 'out.js'].map((file) => ({
        name: 'walk',
        kind: 'function',
        path: path(file),
        line: 2,
        extent: [2, 3],
      }));
      assert.deepEqual(await values(workspace, 'walk'), ['a.js#walk']);
      assert.deepEqual(await mention('a.js#walk'), {
        kind: 'text',
        name: 'a.js:2-3',
        text: 'function walk() {\n}',
      });
    });

    it('attaches only what is staged, also before the first commit', async () => {
      const { git, write, mention } = project({ 'a.txt': 'first\n', '.env': 'A=hidden\n' });
      git('init', '-q');
      assert.match((await mention('staged')).reason, /no staged changes/);
      git('add', '-A');
      write({ 'a.txt': 'unstaged\n', 'b.txt': 'untracked\n' });
      const { text } = await mention('staged');
      assert.match(text, /^\[Left out: 1 secret[^]*\+first/);
      assert.doesNotMatch(text, /unstaged|untracked|hidden/);
    });

    it('reaches no file that the tools could not', async () => {
      const { mention } = project({ '.env': 'A=1', '../outside.txt': 'far' });
      assert.match((await mention('.env')).reason, /withheld/);
      assert.match((await mention('../outside.txt')).reason, /outside/);
    });
  });

  it('@problems puts errors first and leaves out withheld files', async () => {
    const { editor, path, mention } = project();
    assert.match((await mention('problems')).text, /no problems/);
    editor.state.problems = [
      { path: path('a.ts'), line: 1, severity: 'warning', message: 'Unused', source: '' },
      { path: path('.env'), line: 1, severity: 'error', message: 'Bad value', source: '' },
      { path: path('b.ts'), line: 7, severity: 'error', message: 'No such\n  name', source: 'ts 2304' },
    ];
    const text = 'b.ts:7: error: No such name (ts 2304)\na.ts:1: warning: Unused';
    assert.deepEqual(await mention('problems'), { kind: 'text', name: '@problems', text });
    assert.equal((await mention('problems', 20)).cut, true);
  });

  describe('@diff', () => {
    it('has staged, unstaged, deleted and untracked files', async () => {
      const here = project({ 'staged.txt': 'a\n', 'un staged é.txt': 'a\n', 'gone.txt': 'was here\n' });
      here.commit();
      here.write({
        'staged.txt': 'one\n',
        'un staged é.txt': 'two\n',
        'new.txt': 'three\n',
        'new.bin': '\0',
      });
      here.git('add', 'staged.txt');
      rmSync(here.path('gone.txt'));
      const { text } = await here.mention('diff');
      assert.deepEqual(text.match(/^\+\w+$/gm), ['+one', '+two', '+three']);
      for (const part of ['-was here', 'b/un staged é.txt', 'new.bin is a binary'])
        assert.ok(text.includes(part), part);
    });

    it('works before the first commit', async () => {
      const here = project({ 'a.txt': 'one', 'b.txt': 'two', '.env': 'HIDDEN' });
      here.git('init', '-q');
      here.git('add', 'a.txt', '.env');
      assert.deepEqual((await here.mention('diff')).text.match(/^\+\w+$/gm).sort(), ['+one', '+two']);
    });

    it('leaves out what the tools withhold, and says so', async () => {
      const here = project({ '.env': 'HIDDEN=1\n', '.gitignore': '*.log', config: 'a\n', '[.]env': 'a\n' });
      here.commit();
      rmSync(here.path('config'));
      here.write({ '.env': 'HIDDEN=2\n', 'config/.env': 'HIDDEN', '[.]env': 'shown\n' });
      here.git('add', '-A');
      here.write({ 'a.log': 'HIDDEN', id_rsa: 'HIDDEN', '../outside.txt': 'HIDDEN' });
      here.link('link.txt', '../outside.txt');
      const { text } = await here.mention('diff');
      assert.match(text, /^\[Left out: 3 secret or ignored files\.\][^]*\+shown/);
      assert.doesNotMatch(text, /HIDDEN/);
    });

    it('keeps to a folder inside a repository', async () => {
      const outer = project({ 'top.txt': 'a\n', 'app/a.txt': 'a\n' });
      outer.commit();
      outer.write({ 'top.txt': 'outer\n', 'app/a.txt': 'inner\n' });
      const { text } = await project({}, { name: 'project/app' }).mention('diff');
      assert.match(text, /^diff --git a\/a\.txt b\/a\.txt\n[^]*\+inner/);
      assert.doesNotMatch(text, /outer/);
    });

    it('has the changes of nested repositories, once', async () => {
      const inner = project({ 'a.txt': 'a\n', '.env': 'A=1' }, { name: 'project/api' });
      inner.commit();
      inner.write({ 'a.txt': 'one\n', 'b.txt': 'two\n', '.env': 'HIDDEN' });
      const here = project({ '.gitignore': 'api' });
      here.commit();
      assert.match((await here.mention('diff')).text, /^\[Left out: 1 [^]*b\/api\/a\.txt[^]*b\/api\/b\.txt/);
      here.editor.state.folders.push(inner.root);
      assert.deepEqual((await here.mention('diff')).text.match(/^\+\w+$/gm), ['+one', '+two']);
    });

    it('shows a new file as it is saved', async () => {
      const here = project({ 'a.txt': 'saved' });
      here.git('init', '-q');
      here.editor.state.unsaved[here.path('a.txt')] = 'edited';
      assert.match((await here.mention('diff')).text, /\+saved/);
    });

    const encodings = {
      'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
      'UTF-16 BE with CRLF': (text) =>
        Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le').swap16(),
      'the encoding of files.encoding': (text) => Buffer.from(text, 'latin1'),
    };
    for (const [name, encode] of Object.entries(encodings)) {
      it(`shows changed, deleted and staged files in ${name} as text`, async () => {
        const files = { 'a.txt': encode('café\nthé\n'), 'b.txt': encode('où\n'), 'd.bin': '\0\0\0' };
        const here = project(files, { encoding: 'windows1252' });
        here.commit();
        here.write({ 'a.txt': encode('café\ncrème\n'), 'c.txt': encode('né\n'), 'd.bin': '\0\0\0\0\x01' });
        rmSync(here.path('b.txt'));
        here.git('add', 'c.txt');
        const { text } = await here.mention('diff');
        assert.deepEqual(text.match(/^[ +-]\p{L}+$/gmu), [' café', '-thé', '+crème', '-où', '+né']);
        assert.match(text, /^Binary files a\/d\.bin/m);
      });
    }

    it('masks the lines of a private key whose first line is not in the hunk', async () => {
      const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
      const lines = privateKey.export({ type: 'pkcs8', format: 'pem' }).trim().split('\n');
      const here = project({ 'deploy.txt': `${lines.join('\n')}\n`, 'sum.txt': 'a\n' });
      here.commit();
      const sum = 'ab12'.repeat(16);
      const edited = lines.with(12, [...lines[12]].reverse().join(''));
      here.write({ 'deploy.txt': `${edited.join('\n')}\n`, 'sum.txt': `${sum}\n` });
      const { text } = await here.mention('diff');
      assert.deepEqual(
        [...lines, ...edited].filter((line) => text.includes(line.slice(8, 40)) && line.length > 40),
        [],
      );
      assert.match(text, /^-\+*\[masked\]\n\++\[masked\]$/m);
      assert.ok(text.includes(`+${sum}`));
    });

    it('is cut visibly', async () => {
      const here = project({ 'a.txt': 'a\n' });
      here.commit();
      here.write({ 'a.txt': numberedLines(100_000) });
      const { text, cut } = await here.mention('diff', 1000);
      assert.deepEqual([text.length, cut], [1000, true]);
    });

    it('says why there is none', async () => {
      const here = project({ 'a.txt': 'a', '.env': 'A=1' });
      assert.match((await here.mention('diff')).reason, /in a git repository/);
      here.commit();
      for (const name of ['a.txt', '.env']) utimesSync(here.path(name), 1, 1);
      assert.equal((await here.mention('diff')).reason, 'There are no uncommitted changes.');
      hideGit();
      assert.match((await here.mention('diff')).reason, /needs git/);
    });
  });
});
