import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { assertError, hideGit, project, useSandbox } from './project.mjs';

const marked = (names) => Object.fromEntries(names.map((name) => [name, 'MARK']));

/** Reading, searching, listing and completing must agree on which of the marked files may be seen. */
async function assertSees({ call, read, search, list, workspace }, visible, withheld) {
  const listed = await list();
  const found = (await search('MARK')).split('\n');
  const isOffered = async (name) => (await workspace.complete(name)).some(({ value }) => value === name);
  for (const name of visible) {
    assert.equal(await read(name), '1\tMARK');
    assert.ok(listed.includes(name) && found.includes(`${name}:1: MARK`) && (await isOffered(name)), name);
  }
  for (const name of withheld) {
    assertError(await call('read_file', { path: name }), /withheld|outside the workspace/);
    assert.ok(!listed.includes(name) && !(await isOffered(name)), name);
  }
  assert.equal(found.length, visible.length, found.join('\n'));
}

describe('files that are withheld from the model', () => {
  useSandbox();

  for (const hasGit of [true, false]) {
    describe(hasGit ? 'with git' : 'without git', () => {
      const check = (...args) => {
        if (!hasGit) hideGit();
        return assertSees(...args);
      };

      it('include secret files, even tracked ones, but not their templates', async () => {
        const secret = [
          '.env',
          'a/.ENV.local',
          'prod.env',
          '.env.bak',
          'id_rsa',
          'tls/server.key',
          'a.pem',
          '.npmrc',
          '.aws/config',
          'credentials.json',
          'secrets.yaml',
          'terraform.tfstate.backup',
        ];
        const plain = [
          '.env.example',
          '.env.local.sample',
          'id_rsa.pub',
          'env.ts',
          'credentials.ts',
          'key.md',
        ];
        const here = project(marked([...secret, ...plain]));
        here.commit();
        here.write(marked(['.git/note']));
        await check(here, plain, [...secret, '.git/note']);
      });

      it('include what any ignore file names', async () => {
        const ignored = [
          'a.log',
          'build/keep.log',
          'sub/local.txt',
          'top.txt',
          'excluded.txt',
          'a.personal',
          'sub/build/b.log',
        ];
        const kept = ['keep.log', 'local.txt', 'sub/top.txt', 'sub/b.txt', 'sub/build/a.txt'];
        const here = project({
          ...marked([...ignored, ...kept]),
          '.gitignore': '\uFEFF*.log\r\n!keep.log\r\nbuild/\r\n/top.txt\r\n',
          'sub/.gitignore': 'local.txt\n!build/',
          '../config/git/ignore': '*.personal',
        });
        here.git('init', '-q');
        here.write({ '.git/info/exclude': 'excluded.txt' });
        assert.deepEqual(
          here
            .git('check-ignore', ...ignored, ...kept)
            .trim()
            .split('\n'),
          ignored,
        );
        await check(here, kept, ignored);
      });

      it('include ignored files in a folder that is no repository', async () => {
        const here = project({ ...marked(['a.txt', 'vendored/b.js']), '.gitignore': 'vendored' });
        await check(here, ['a.txt'], ['vendored/b.js']);
      });

      it('follow the rules of the repository around the folder', async () => {
        project({ '.gitignore': '/app/out\n*.tmp' }).commit();
        const here = project(marked(['a.txt', 'out/b.txt', 'c.tmp']), { name: 'project/app' });
        await check(here, ['a.txt'], ['out/b.txt', 'c.tmp']);
      });

      it("follow a nested repository's rules", async () => {
        const here = project(marked(['a.txt']));
        here.commit();
        const inner = project(
          { ...marked(['b.txt', 'c.txt', 'd.txt']), '.gitignore': 'c.txt' },
          { name: 'project/in' },
        );
        inner.git('init', '-q');
        inner.write({ '.git/info/exclude': 'd.txt', '.git/note': 'MARK' });
        await check(here, ['a.txt', 'in/b.txt'], ['in/c.txt', 'in/d.txt', 'in/.git/note']);
      });

      it("do not follow an outer repository's rules into a nested one", async () => {
        const visible = ['api/a.txt', 'repos/web/a.log', 'lib/a.log'];
        const hidden = ['repos/notes.txt', 'api/b.txt', 'vendored/x/y/a.txt', 'a.log'];
        const here = project({
          ...marked([...visible, ...hidden]),
          '.gitignore': '/api\nrepos/\nvendored\n*.log',
          'api/.gitignore': 'b.txt',
        });
        for (const path of ['.', 'api', 'repos/web', 'lib', 'vendored/x/y']) here.git('init', '-q', path);
        await check(here, visible, hidden);
      });

      it('do not include all of a folder that the repository around it ignores', async () => {
        project({ '.gitignore': '*' }, { name: 'home' }).git('init', '-q');
        const files = { ...marked(['a.txt', 'src/b.txt', 'c.log', '.env']), '.gitignore': '*.log' };
        await check(project(files, { name: 'home/work/app' }), ['a.txt', 'src/b.txt'], ['c.log', '.env']);
      });

      it("follow the main repository's excludes in a worktree", async () => {
        const main = project(marked(['a.txt']));
        main.commit();
        main.write({ '.git/info/exclude': 'b.txt' });
        main.git('worktree', 'add', '-q', '../second');
        await check(project(marked(['b.txt']), { name: 'second' }), ['a.txt'], ['b.txt', '.git']);
      });

      it('include all that lies outside, and links to anything withheld', async () => {
        const files = ['a.txt', '.env', 'b.log', '../outside.txt', '../project-2/c.txt'];
        const here = project({ ...marked(files), '.gitignore': '*.log' });
        here.link('out.txt', '../outside.txt');
        here.link('up', '..');
        here.link('settings.txt', '.env');
        here.link('log.txt', 'b.log');
        const routes = [
          'out.txt',
          'up/outside.txt',
          'settings.txt',
          'log.txt',
          'x/../.env',
          here.path('../outside.txt'),
        ];
        await check(here, ['a.txt'], [...files.slice(1), ...routes]);
      });
    });
  }

  it("include what the user's core.excludesFile names", async () => {
    const here = project({ ...marked(['a.txt', 'b.txt']), '../mine': 'b.txt' });
    here.git('config', '--global', 'core.excludesFile', here.path('../mine'));
    await assertSees(here, ['a.txt'], ['b.txt']);
  });

  it('do not include a tracked file that matches an ignore rule', async () => {
    const here = project({ ...marked(['dist/kept.js', 'dist/other.js']), '.gitignore': 'dist' });
    here.commit();
    here.git('add', '-f', 'dist/kept.js');
    await assertSees(here, ['dist/kept.js'], ['dist/other.js']);
  });

  it('do not include a link to a plain file, or a folder that was opened through a link', async () => {
    const here = project(marked(['a.txt']));
    here.link('b.txt', 'a.txt');
    here.link('../alias', 'project');
    here.editor.state.folders = [here.path('../alias')];
    assert.deepEqual(await here.list(), ['a.txt', 'b.txt']);
    assert.equal(await here.read('b.txt'), '1\tMARK');
    assert.deepEqual(await here.workspace.locate('a.txt'), [here.path('../alias/a.txt')]);
    assert.deepEqual(await here.workspace.locate('../gitconfig'), []);
  });

  it('change as soon as a rule does', async () => {
    const here = project(marked(['a.txt']));
    await here.read('a.txt');
    here.write({ '.gitignore': 'a.txt' });
    assertError(await here.call('read_file', { path: 'a.txt' }), /ignored by git/);
  });

  if (process.platform !== 'win32') {
    it('include a pipe, which is never waited for', async () => {
      const here = project(marked(['a.txt']));
      execFileSync('mkfifo', [here.path('pipe')]);
      assertError(await here.call('read_file', { path: 'pipe' }), /not a regular file/);
      assert.match((await here.attach('pipe')).reason, /not a regular file/);
      await assertSees(here, ['a.txt'], []);
    });

    it('are worked out without git in an untrusted workspace', async () => {
      const here = project({ ...marked(['a.txt', 'a.log']), '.gitignore': '*.log' }, { trusted: false });
      here.write({ '../bin/git': '#!/bin/sh\n: > "$0.ran"\nexit 1' });
      chmodSync(here.path('../bin/git'), 0o755);
      process.env.PATH = here.path('../bin');
      assert.deepEqual(await here.workspace.complete('a'), [{ value: 'a.txt', detail: '' }]);
      assert.equal((await here.mention('a.txt')).text, 'MARK');
      assert.equal((await here.attach('a.log')).text, 'MARK');
      assert.match((await here.mention('diff')).reason, /trusted workspace/);
      assert.equal(existsSync(here.path('../bin/git.ran')), false);
      here.editor.state.trusted = true;
      await here.list();
      assert.equal(existsSync(here.path('../bin/git.ran')), true);
    });

    it("are worked out without the programs that a repository's settings name", async () => {
      const here = project({
        'a.txt': 'old',
        '.gitattributes': '* diff=own',
        '../run': '#!/bin/sh\n: > "$0.ran"',
      });
      chmodSync(here.path('../run'), 0o755);
      here.commit();
      for (const key of ['core.fsmonitor', 'diff.external', 'diff.own.textconv'])
        here.git('config', key, here.path('../run'));
      here.write(marked(['a.txt']));
      await assertSees(here, ['a.txt'], []);
      assert.match((await here.mention('diff')).text, /\+MARK/);
      assert.equal(existsSync(here.path('../run.ran')), false);
    });
  }
});
