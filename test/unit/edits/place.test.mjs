import assert from 'node:assert/strict';
import { stateOfChange, traceChange } from '../../../src/core/edits/trace.ts';
import { place, propose } from './placing.mjs';

const SUM = 'function sum(a, b) {\n  return a - b;\n}\n';
const KEY = 'sk-ant-' + 'api03-' + 'q7Zr2Lm9Xw4Kp8Vn3Bt6Yh1Jd5Fs0Gc'.repeat(3);
const CONFIG = `const host = 'a';\nconst key = '${KEY}'; // live\nconst port = 1;\n`;

/** The behaviour, the file, the result, and the edits. */
const PLACED = [
  ['replaces a part of a line', SUM, SUM.replace('-', '+'), ['a - b', 'a + b']],
  ['creates a file', undefined, 'a\r\nb', ['', 'a\r\nb']],
  ['fills an empty file', '', 'a\n', ['', 'a\n']],
  ['edits a file that it has just created', undefined, 'b\n', ['', 'a\n'], ['a', 'b']],
  ['removes lines', 'a\nb\nc\n', 'a\nc\n', ['b\n', '']],
  ['empties a file', 'a\n', '', ['a\n', '']],
  ['never joins the new code with the next line', 'a\nb\nc\n', 'a\nx\nc\n', ['b\n', 'x']],
  ['writes dollar signs as they are', 'a\n', '$& $1\n', ['a', '$& $1']],
  ['keeps CRLF', 'a\r\nb\r\nc\r\n', 'a\r\nx\r\ny\r\nc\r\n', ['a\nb', 'a\nx\ny']],
  ['keeps LF when the edit has CRLF', 'a\nb\n', 'a\nx\ny\n', ['a\r\nb', 'a\r\nx\r\ny']],
  ['keeps mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\r\nx\nc\r\nd\n', ['a\nb\nc\n', 'a\nx\nc\n']],
  ['keeps a missing last line break', 'a\r\nb', 'a\r\nb\r\nc', ['b\n', 'b\nc\n']],
  ['keeps a byte order mark', '\uFEFFa\nb\n', '\uFEFFx\na\nb\n', ['a\n', 'x\na\n']],
  [
    'keeps trailing space on lines that it only quotes',
    'a  \nb\t\nc\n',
    'a  \nx\nc\n',
    ['a\nb\nc', 'a\nx\nc'],
  ],
  ['places edits in any order', 'a\nb\nc\n', 'x\ny\nb\nz\n', ['c', 'z'], ['a', 'x\ny']],
  ['places two edits of one line', 'f(a, b)\n', 'f(x, y)\n', ['a', 'x'], ['b', 'y']],
  ['lets an edit build on another', 'a\n', 'x\nz\n', ['a', 'x\ny'], ['y', 'z']],
  [
    'does not take what an edit wrote for what the next one quotes',
    'a\nb\n',
    'b\nc\n',
    ['a', 'b'],
    ['b', 'c'],
  ],
  [
    'shifts the new lines to the depth of the old',
    'class A:\n    def f():\n        go()\n',
    'class A:\n    def f():\n        if x:\n            go()\n',
    ['def f():\n    go()', 'def f():\n    if x:\n        go()'],
  ],
  [
    'turns spaces into tabs',
    'f() {\n\tif (a) {\n\t\tgo();\n\t}\n}\n',
    'f() {\n\tif (a) {\n\t\tif (b) {\n\t\t\tgo();\n\t\t}\n\t}\n}\n',
    ['  if (a) {\n    go();\n', '  if (a) {\n    if (b) {\n      go();\n    }\n'],
  ],
  [
    "turns a diff's unit into the file's when no line of context is indented",
    'f() {\n  a();\n}\n// end\n',
    'f() {\n  a();\n}\n// end\ng() {\n  b();\n}\n',
    { path: 'a.js', oldText: '// end\n', newText: '// end\ng() {\n    b();\n}\n', wholeLines: true },
  ],
  [
    'indents what follows a line with too little',
    'if a:\n    go()\n',
    'if a:\n    go()\n    on()\n',
    ['  go()', '  go()\n  on()'],
  ],
  [
    'edits beside a masked secret',
    CONFIG,
    CONFIG.replace('= 1', '= 2'),
    ["key = '[masked]'; // live\nconst port = 1", "key = '[masked]'; // live\nconst port = 2"],
  ],
  ['edits the line of a secret', CONFIG, CONFIG.replace('live', 'test'), ['// live', '// test']],
  ['removes a secret on request', CONFIG, CONFIG.replace(`'${KEY}'`, 'env.KEY'), ["'[masked]'", 'env.KEY']],
  ['treats the mask as text where the file has it', 'a = "[masked]"\n', 'b = "[masked]"\n', ['a =', 'b =']],
];

/** The behaviour, the file, the reason, and the edits. */
const REFUSED = [
  ['text that is gone', SUM, 'missing', ['a * b', 'a / b']],
  ['text that is only a part of other words', 'discount = 10\n', 'missing', ['count = 1', 'count = 2']],
  ['text that overlaps itself', 'a\na\na\n', 'ambiguous', ['a\na', 'b']],
  ['twins that differ in indentation', ' a\n b\n\ta\n\tb\n', 'ambiguous', ['a\nb', 'c']],
  ['overlapping edits', 'a\nb\nc\n', 'overlapping', ['a\nb', 'x'], ['b\nc', 'y']],
  ['a twin of what an earlier edit changed', 'a\nb\n a\n b\n', 'overlapping', ['a\nb', 'x'], ['a\nb', 'y']],
  ['a new file that exists', SUM, 'file-exists', ['', 'x']],
  ['a file that does not exist', undefined, 'no-file', ['a', 'b']],
  ['a replacement for the second time', SUM, 'already-applied', ['a * b', 'a - b']],
  ['an insertion for the second time', 'a\nb\n', 'already-applied', ['a\n', 'a\nb\n']],
  ['a new file for the second time', SUM, 'already-applied', ['', SUM]],
  ['an edit that changes nothing', SUM, 'no-change', ['a - b', 'a - b']],
  [
    'depths that the file does not have',
    'if a:\n  b\nc\n',
    'indentation',
    ['if a:\n  b\n  c', 'if a:\n  b\n  d'],
  ],
  [
    'a continued line that the file indents in two ways, with no indented context',
    '- a\n    b\n- c\n    d\n- e\n  f\n# End\n',
    'indentation',
    { path: 'a.md', oldText: '# End\n', newText: '- g\n    h\n# End\n', wholeLines: true },
  ],
  ['lines that would fall out of their block', 'if a:\n    go()\n', 'indentation', ['go()', 'go()\non()']],
  ['an edit that leaves out code', SUM, 'omits-code', ['  return a - b;', '  // ... existing code ...']],
  ['a mask over a secret', CONFIG, 'masked-secret', ["const key = '[masked]'", "let key = '[masked]'"]],
  [
    'a mask that moves',
    CONFIG,
    'masked-secret',
    ["const key = '[masked]'; // live\n", ''],
    ['= 1;', "= 1;\nk = '[masked]';"],
  ],
  ['a mask in a new file', undefined, 'masked-secret', ['', 'KEY=[masked]\n']],
  ['a half of a mask', CONFIG, 'masked-secret', ["key = '[", "key = '("]],
];

describe('placing edits', () => {
  for (const [behaviour, text, expected, ...edits] of PLACED) {
    it(behaviour, () => assert.equal(place(text, ...edits), expected));
  }
  for (const [what, text, reason, ...edits] of REFUSED) {
    it(`refuses ${what}`, () => assert.equal(place(text, ...edits).reason, reason));
  }

  it('gives the lines of an ambiguous text', () => {
    assert.match(place('go()\nx\ngo()\n', ['go()', 'y']).forUser, /a\.js more than once, at lines 1, 3\./);
  });

  it('shows the model the nearest lines, masked', () => {
    const { forModel } = place(`${'other\n'.repeat(30)}${CONFIG}`, ['let key = 5; // live', 'x']);
    assert.match(forModel, /^32\tconst key = '\[masked\]'; \/\/ live$/m);
    assert.ok(!forModel.includes(KEY.slice(0, 20)));
  });

  it('answers a right and a wrong guess at a part of a secret alike', () => {
    assert.deepEqual(place(CONFIG, ["'sk-ant-api03-", 'zz']), place(CONFIG, ["'sk-ant-api04-", 'zz']));
  });

  it('counts the lines that each edit changes', () => {
    const proposals = propose('a\nb\nc\nd\n', ['a\nb\nc', 'a\nx\ny\nc'], ['d\n', '']);
    assert.deepEqual(
      proposals.map(({ added, removed }) => [added, removed]),
      [
        [2, 1],
        [0, 1],
      ],
    );
  });
});

describe('the state of an applied change', () => {
  const [before, after] = ['a\nb\nc\nd\ne\nf\n', 'a\nx\nc\nd\nf\n'];
  const trace = JSON.parse(JSON.stringify(traceChange(before, after)));

  it('follows undo and redo, whatever is typed elsewhere', () => {
    assert.equal(stateOfChange(`new\n${after}more\n`, trace), 'applied');
    assert.equal(stateOfChange(`new\n${before}more\n`.replaceAll('\n', '\r\n'), trace), 'undone');
  });

  it('is neither when the lines were edited further, and tells a partial undo', () => {
    assert.equal(stateOfChange(after.replace('x', 'y'), trace), 'changed');
    assert.equal(stateOfChange(after.replace('x', 'b'), trace), 'partly-undone');
  });

  it('stays applied when its new lines are moved or indented', () => {
    const added = traceChange('a\nb\n', 'a\n\nconst pace = 4;\nb\n');
    assert.equal(stateOfChange('a\nb\n  const pace = 4;\n', added), 'applied');
    assert.equal(stateOfChange('a\nb\n', added), 'undone');
  });

  it('counts a new file as undone when it is gone or empty', () => {
    const created = traceChange(undefined, 'a\n');
    const states = ['a\n', undefined, ''].map((text) => stateOfChange(text, created));
    assert.deepEqual(states, ['applied', 'undone', 'undone']);
  });
});
