import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { project as makeProject, useSandbox } from './project.mjs';

const SECRET = ['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('');

describe('read_git', () => {
  useSandbox();
  function repository() {
    const project = makeProject({ 'a.js': 'one\ntwo\n', '.env': 'MODE=heron\n', 'lib/b.js': 'b\n' });
    project.commit();
    project.write({ 'a.js': `one\nkey = "${SECRET}"\n`, '.env': 'MODE=egret\n' });
    project.git('commit', '-qam', `Add ${SECRET}`);
    project.git('switch', '-qc', 'walks');
    project.write({ 'lib/b.js': 'changed\n', 'new.js': 'new\n', '.env': 'MODE=stork\n' });
    return { ...project, ask: async (input) => (await project.call('read_git', input)).text };
  }

  it('gives the status, the log, a diff and blame, masked and without withheld files', async () => {
    const { ask, workspace } = repository();
    assert.equal(await ask({ what: 'status' }), 'On branch walks\nchanged: lib/b.js\nuntracked: new.js');
    assert.equal((await workspace.describe()).branch, 'walks');
    assert.match(await ask({ what: 'log' }), /^\w+ [\d-]+ Test: Add \[masked\]\n.*Save$/);
    assert.match(await ask({ what: 'log', path: 'lib' }), /^.*Save$/);
    assert.match(await ask({ what: 'blame', path: 'a.js' }), /^1\t.*Save\n2\t.*Add \[masked\]$/);
    assert.match(await ask({ what: 'diff', path: 'lib' }), /\+changed$/);
    for (const revision of ['HEAD~1', 'HEAD~1..HEAD', 'HEAD^!', 'HEAD~1...']) {
      const diff = await ask({ what: 'diff', revision });
      assert.match(diff, /-two\n\+key = "\[masked\]"/);
      assert.doesNotMatch(diff, /MODE/);
      assert.equal(diff.includes('+changed'), revision === 'HEAD~1');
    }
  });

  it('takes no option, blob, withheld file or path outside', async () => {
    const { call, path } = repository();
    const inputs = [
      { revision: '--output=out' },
      { revision: 'HEAD:.env' },
      { revision: 'HEAD..--output=out' },
      { path: '.env' },
      { path: '../x' },
    ];
    for (const what of ['log', 'diff', 'blame'])
      for (const input of inputs)
        assert.ok(
          (await call('read_git', { what, path: 'a.js', ...input })).isError,
          JSON.stringify([what, input]),
        );
    assert.ok(!fs.existsSync(path('out')));
  });

  it("uses the editor's git where the PATH has none", async () => {
    const { mention, editor } = repository();
    const { PATH } = process.env;
    editor.state.gitPath = execFileSync(process.platform === 'win32' ? 'where' : 'which', ['git'], {
      encoding: 'utf8',
    }).split(/\r?\n/)[0];
    process.env.PATH = '';
    try {
      assert.match((await mention('diff')).text, /\+changed/);
    } finally {
      process.env.PATH = PATH;
    }
  });
});
