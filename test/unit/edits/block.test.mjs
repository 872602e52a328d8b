import assert from 'node:assert/strict';
import { readBlock } from '../../../src/core/edits/blocks/block.ts';
import { editForFileBlock } from '../../../src/core/edits/blocks/file-block.ts';
import { place } from './placing.mjs';

/** The files after the block is applied, or the reason for refusing it. */
function apply(info, code, files) {
  const block = readBlock(info, code);
  if (block.kind === 'refused') return block.refusal.reason;
  const edits = block.edits ?? [editForFileBlock(block.path, block.code, files[block.path])];
  if (edits[0].reason) return edits[0].reason;
  const result = { ...files };
  for (const path of new Set(edits.map((edit) => edit.path))) {
    result[path] = place(files[path], ...edits.filter((edit) => edit.path === path));
    if (result[path].reason) return result[path].reason;
  }
  return result;
}

const HEADER = '--- a/a.js\n+++ b/a.js\n';

describe('a diff in a reply', () => {
  it('changes and creates several files, whatever its numbers say', () => {
    const diff =
      `diff --git a/a.js b/a.js\nindex 12..34 100644\n${HEADER}@@ -70,1 +3,9 @@ f\n a\n\n-b\n+x\n\n` +
      '--- lib/b.js\t2020-01-01\n+++ lib/b.js\t2020-01-02\n@@ ... @@\n c\n+d\n' +
      'diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ "b/\\303\\251 n"\n@@ -0,0 +1 @@\n+n\n\n+m\n';
    assert.deepEqual(apply('diff', diff, { 'a.js': 'a\n\nb\nz\n', 'lib/b.js': 'c' }), {
      'a.js': 'a\n\nx\nz\n',
      'lib/b.js': 'c\nd',
      'é n': 'n\n\nm\n',
    });
  });

  const CHANGED = [
    ['has no hunk header', 'diff', `${HEADER}-a\n+b\n`, 'a\n', 'b\n'],
    ['has no language', '', `${HEADER}@@ -1 +1 @@\n-a\n+b\n`, 'a\n', 'b\n'],
    ['names its file in the fence', 'diff a.js', '-a\n+b\n', 'a\n', 'b\n'],
    ['names its file in a comment', 'diff', '// a.js\n-a\n+b\n', 'a\n', 'b\n'],
    ['adds the last line break', 'diff', `${HEADER}@@\n-a\n\\ No newline at end of file\n+a\n`, 'a', 'a\n'],
    [
      'removes the last line break',
      'diff',
      `${HEADER}@@\n-a\n+a\n\\ No newline at end of file\n`,
      'a\n',
      'a',
    ],
    [
      'has lines that look like a header',
      'diff',
      `${HEADER}@@\n--- x\n+++ y\n z\n`,
      '-- x\nz\n',
      '++ y\nz\n',
    ],
    ['quotes a line that others end with', 'diff', `${HEADER}@@\n-a\n+b\n`, 'x a\na\n', 'x a\nb\n'],
  ];
  for (const [what, info, code, before, after] of CHANGED) {
    it(`is applied when it ${what}`, () =>
      assert.deepEqual(apply(info, code, { 'a.js': before }), { 'a.js': after }));
  }

  const REFUSED = [
    ['names no file', '-a\n+b\n', 'bad-diff'],
    ['deletes a file', '--- a/a.js\n+++ /dev/null\n@@\n-a\n', 'bad-diff'],
    ['renames a file', '--- a/a.js\n+++ b/a.jsx\n@@\n-a\n+b\n', 'bad-diff'],
    ['has only a line number to go by', `${HEADER}@@ -1,0 +2 @@\n+b\n`, 'no-context'],
    ['fits two places, even if its number is right for one', `${HEADER}@@ -2 +2 @@\n-c\n+d\n`, 'ambiguous'],
    ['skips lines with dots', `${HEADER}@@\n-a\n+b\n...\n c\n`, 'omits-code'],
    ['skips lines with a comment', `${HEADER}@@\n-a\n+b\n // ...\n c\n`, 'omits-code'],
    ['adds a stand-in for code', `${HEADER}@@\n-a\n+// ... rest unchanged\n`, 'omits-code'],
  ];
  for (const [what, code, reason] of REFUSED) {
    it(`is refused when it ${what}`, () =>
      assert.equal(apply('diff', code, { 'a.js': 'a\nc\nc\n' }), reason));
  }
});

describe('a block that names its file', () => {
  it('is known by its fence or its first line', () => {
    const named = [
      ...['js lib/a.js', 'js:lib/a.js', 'lib/a.js', 'js title="lib/a.js"'].map((info) => [info, '']),
      ...['// lib/a.js', '# File: lib/a.js', '/* lib/a.js */', '<!-- lib/a.js (new) -->'].map((line) => [
        'js',
        `${line}\n`,
      ]),
    ];
    for (const [info, heading] of named) {
      assert.deepEqual(readBlock(info, `${heading}go();\n`), {
        kind: 'file',
        path: 'lib/a.js',
        code: 'go();\n',
      });
    }
  });

  it('is not seen in other first lines', () => {
    for (const line of [
      '// Node.js',
      '// user.name',
      '#!/bin/a.sh',
      '// see lib/a.js',
      '// https://a.org/b.js',
      '#include <a.h>',
    ]) {
      assert.equal(readBlock('js', `${line}\ngo();\n`).kind, 'code', line);
    }
    assert.equal(readBlock('Dockerfile', 'FROM a\n').kind, 'code');
  });

  it('is told from shell commands', () => {
    assert.equal(readBlock('bash', '# package.json\nnpm test\n').kind, 'shell');
    assert.equal(readBlock('bash', '# bin/go.sh\nnpm test\n').kind, 'file');
  });

  const FILE = 'import x;\n\nfunction a() {\n  one();\n  return 1;\n}\n\nfunction b() {\n  return 2;\n}\n';
  const applied = (code, text = FILE) =>
    apply('js', `// lib/a.js\n${code}`, { 'lib/a.js': text, 'b.js': FILE });

  it('creates a file that is not there', () => {
    assert.deepEqual(apply('js', '// n.js\n\ngo();', {}), { 'n.js': 'go();\n' });
  });

  it('replaces the function that it shows, in the named file alone', () => {
    assert.deepEqual(applied('function a(n) {\n  one();\n  two();\n  return n;\n}\n'), {
      'lib/a.js': FILE.replace('a()', 'a(n)').replace('return 1', 'two();\n  return n'),
      'b.js': FILE,
    });
  });

  it('replaces the file when it shows all of it', () => {
    assert.equal(applied(`import y;\n${FILE}b();\n`)['lib/a.js'], `import y;\n${FILE}b();\n`);
  });

  it('is refused when its place or its extent is not certain', () => {
    assert.equal(applied('function c() {\n  return 3;\n}\n'), 'no-context');
    assert.equal(applied('import y;\nfunction b() {\n  return 3;\n}\n'), 'no-context');
    assert.equal(applied('import x;\nfunction b() {\n  return 3;\n}\n'), 'drops-lines');
    assert.equal(applied('class A {\n  b() {}\n}\n', 'class A {\n  a() {}\n}\n'), 'drops-lines');
    assert.equal(applied('app.use(b);\n', 'go();\napp.use(a);\n'), 'no-context');
    assert.equal(applied('app.use(b);\n', 'app.use(a);\n'), 'no-context');
    assert.equal(applied('f() {\n  use(b);\n}\n', 'f() {\n  use(a);\n  use(c);\n}\n'), 'drops-lines');
    assert.equal(applied('function b() {\n  return 3;\n}\n', FILE + FILE), 'ambiguous');
    assert.equal(applied('go();\n// lib/b.js\non();\n'), 'no-context');
  });
});

describe('code that is left out', () => {
  const reasonFor = (name, code) => readBlock(name, `first\n${code}\nlast\n`).refusal?.reason;
  const OMITTED = {
    'a.js': [
      '...',
      '…',
      '// ...',
      '  // ... rest unchanged',
      '/* ... */',
      '{/* ...existing code... */}',
      '// rest of the file',
      '// Rest of the code remains the same',
      '// existing imports',
      '// (other methods unchanged)',
      '... rest of code',
      '...existing code...',
      'function a() { ... }',
      'const a = [1, ...];',
      'f() { /* ... */ }',
      '// other routes...',
      'go(); // ... rest unchanged',
      '// omitted for brevity',
      '// 其余代码保持不变',
      '// resto del código',
      '[rest unchanged]',
    ],
    'a.py': [
      '# ...',
      'def f():\n    a()\n    ...',
      'def f():\n    ...\n    a()',
      'def f():\n    ...  # unchanged',
    ],
    'a.html': ['<!-- ... -->', '<!-- existing content here -->'],
    'a.sql': ['-- ... same as before'],
    'a.yml': ['jobs:\n  ...'],
  };
  const WHOLE = {
    'a.js': [
      '...rest,',
      '...rest',
      'f(...args, [...a], { ...b });',
      "log('{ ... }');",
      '// Loading...',
      '// The rest is sorted later.',
      '...await load()',
    ],
    'a.py': [
      'def f():\n    ...',
      'def f(): ...',
      'class A:\n    """B."""\n    ...',
      'x: tuple[int, ...] = a[..., 0]',
    ],
    'a.go': ['f(a...)', 'b := [...]int{1}'],
    'a.c': ['int f(char *a, ...);'],
    'a.lua': ['local a = {...}'],
    'a.md': ['# Existing code'],
  };
  for (const [name, codes] of Object.entries(OMITTED)) {
    it(`is refused in ${name}`, () =>
      assert.deepEqual(
        codes.filter((code) => reasonFor(name, code) !== 'omits-code'),
        [],
      ));
  }
  for (const [name, codes] of Object.entries(WHOLE)) {
    it(`is not seen in real code in ${name}`, () =>
      assert.deepEqual(
        codes.filter((code) => reasonFor(name, code)),
        [],
      ));
  }
});
