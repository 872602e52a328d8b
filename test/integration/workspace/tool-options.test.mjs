import assert from 'node:assert/strict';
import { project as makeProject, useSandbox } from './project.mjs';

describe("the file tools' options", () => {
  useSandbox();
  const answer = async (project, tool, input) => (await project.call(tool, input)).text;

  it('read up to end_line', async () => {
    const project = makeProject({ 'a.js': 'a\nb\nc\nd\n' });
    assert.equal(
      await answer(project, 'read_file', { path: 'a.js', start_line: 2, end_line: 3 }),
      '2\tb\n3\tc',
    );
  });

  it('read a dependency, but neither its secrets nor a cache', async () => {
    const names = [
      'node_modules/tape/package.json',
      'node_modules/tape/.npmrc',
      'node_modules/.cache/env.js',
      'out/a.js',
    ];
    const project = makeProject({
      '.gitignore': 'node_modules\nout\n',
      ...Object.fromEntries(names.map((name) => [name, 'text'])),
    });
    const refused = await Promise.all(
      names.map(async (path) => !!(await project.call('read_file', { path })).isError),
    );
    assert.deepEqual(refused, [false, true, true, true]);
    assert.ok('refusal' in (await project.workspace.fileToEdit(names[0])));
    assert.deepEqual(await project.list(), ['.gitignore']);
  });

  it('search by a pattern, with context and indentation', async () => {
    const project = makeProject({
      'a.js': 'function a() {\r\n  return Pace4;\r\n}\r\nend\r\n',
      'b.js': 'pace\n',
    });
    assert.equal(
      await answer(project, 'search_workspace', { query: '(?i)pace\\d;$', regex: 'true', context: 1 }),
      'a.js-1- function a() {\na.js:2:   return Pace4;\na.js-3- }',
    );
    assert.match(
      await answer(project, 'search_workspace', { query: '(', regex: true }),
      /Invalid regular expression/,
    );
  });

  it('cannot guess a secret by a pattern', async () => {
    const project = makeProject({
      'a.js': `key = "${['ghp', '_', 'Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fs6Gj0Pa8UeQ'].join('')}"`,
    });
    assert.equal(await answer(project, 'search_workspace', { query: 'ghp_Z.8', regex: true }), 'No matches.');
  });

  it('give up on a pattern that would never end, and other calls are answered meanwhile', async () => {
    const project = makeProject({ 'a.js': `${'a'.repeat(80)}é\n` });
    const slow = answer(project, 'search_workspace', { query: '^(a+)+$', regex: true });
    assert.match(await Promise.race([slow, project.read('a.js')]), /^1\ta/);
    assert.match(await slow, /takes too long/);
  });
});
