import assert from 'node:assert/strict';
import { parser } from '../../../src/webview/markdown/parser.ts';

const inlineTokens = (text) => parser.parse(text, {}).flatMap((token) => token.children ?? [token]);
const formulasIn = (text) =>
  inlineTokens(text)
    .filter(({ type }) => type.startsWith('maths'))
    .map(({ content }) => content.trim());

function assertAsWritten(text) {
  assert.equal(parser.renderInline(text), parser.utils.escapeHtml(text));
}

const lines = (strings) => strings.raw[0].trim().split(/\n\s*/);

describe('names and paths in prose', () => {
  const NAMES = lines`
    Edit pkg/__init__.py first.
    Define __init__ and __repr__, then check __name__ == "__main__".
    Call obj.__dict__, super().__init__() or __FILE__.
    See __tests__/a.test.ts, src/_drafts_/b.md and _config_.yml.
    Open pages/_app.tsx and rename class_ there.
    Open C:\Users\me\.vscode\_cache\(old)\#1.txt now.
    Open pkg\__init__.py, node_modules\@types and app\.env.
    Go to \\server\share\$data or \\?\C:\long or \\nas.
    Run .\_build.ps1 in ..\.github or %APPDATA%\.cairn or D:\.
    Look in C:\Program Files (x86)\.tool\ and C:\temp\*.log.
    Match src/**/*.ts, **/node_modules/** and **/*.{js,jsx}.
    Delete *.log, *.min.* and test_*.py, or *_test.go and tmp_*.
    Use packages/*/src/*/index.ts or src\**\*.cs.
    Pass f(*args, **kwargs), 2*3*4, a*b + c*d or x**2 + y**2.
    Open pages\_app.tsx and src\[id].tsx, or match **/*test* there.
    Compare COUNT(*) with SUM(*), /* one */ with /* two */, and $_.Name with $_.Id.
    Use _id and from_, _private or class_, and _userName before type_.
    Call handlers[0](event) in app/[id]/(group)/page.tsx.`;
  for (const text of NAMES) it(`shows as written: ${text}`, () => assertAsWritten(text));

  const MARKUP = {
    '**pkg/__init__.py**': '<strong>pkg/__init__.py</strong>',
    '**src/** and **.env** and **/api/users**':
      '<strong>src/</strong> and <strong>.env</strong> and <strong>/api/users</strong>',
    '**_No warranty._**': '<strong><em>No warranty.</em></strong>',
    'the *n*th item, (*k*s) and _id_': 'the <em>n</em>th item, (<em>k</em>s) and <em>id</em>',
    '**yes**/**no**': '<strong>yes</strong>/<strong>no</strong>',
    '**Edit src/*.ts now**': '<strong>Edit src/*.ts now</strong>',
    '**C:\\temp\\**': '<strong>C:\\temp\\</strong>',
    '_see a/b.ts_, *this*. __Note__ __two words__':
      '<em>see a/b.ts</em>, <em>this</em>. <strong>Note</strong> <strong>two words</strong>',
    '***both*** **_both_** un**believ**able':
      '<em><strong>both</strong></em> <strong><em>both</em></strong> un<strong>believ</strong>able',
    '\\_\\_init\\_\\_.py, snake\\_case, \\*star\\*, 1\\. C:\\\\a':
      '__init__.py, snake_case, *star*, 1. C:\\a',
    '[pkg/__init__.py](pkg/__init__.py)': '<a href="pkg/__init__.py">pkg/__init__.py</a>',
  };
  for (const [text, html] of Object.entries(MARKUP))
    it(`still reads the markup of ${text}`, () => assert.equal(parser.renderInline(text), html));
});

describe('emphasis in scripts without spaces', () => {
  const CASES = {
    '**注意：**先备份数据。': '<strong>注意：</strong>先备份数据。',
    'これは**「重要」**です': 'これは<strong>「重要」</strong>です',
    '**스크립트(script)**는': '<strong>스크립트(script)</strong>는',
    '运行**`npm ci`**即可': '运行<strong><code>npm ci</code></strong>即可',
    '**注意：**npm，*好。*𠮷~~旧。~~新': '<strong>注意：</strong>npm，<em>好。</em>𠮷<s>旧。</s>新',
    '甲 ** 乙 ** 丙': '甲 ** 乙 ** 丙',
    '删除*.log和*.tmp文件': '删除*.log和*.tmp文件',
    '传入*args和**kwargs参数': '传入*args和**kwargs参数',
  };
  for (const [text, html] of Object.entries(CASES))
    it(`reads ${text}`, () => assert.equal(parser.renderInline(text), html));
});

describe('the cells of a table', () => {
  const cellsIn = (text) =>
    parser.parse(text, {}).flatMap(({ type, content }) => (type === 'inline' ? content : []));
  const ROWS = {
    '| L1 | $|y - p|$ | robust |': ['L1', '$|y - p|$', 'robust'],
    '|$5|$a|x|$|`a || b`|': ['$5', '$a|x|$', '`a || b`'],
    '$5 | \\(P(a|b)\\) | $6': ['$5', '\\(P(a|b)\\)', '$6'],
    '| $5 | $6 | a \\| b |': ['$5', '$6', 'a | b'],
    '| one | two | yes | no |': ['one', 'two', 'yes | no'],
    '| a<br>b<BR />c | `<br>` | <br> |': ['a\nb\nc', '`<br>`', '<br>'],
  };
  for (const [row, cells] of Object.entries(ROWS))
    it(`loses nothing of ${row}`, () => {
      const table = `| a | $|b|$ | c |\n|-|-|-|\n${row}`;
      for (const text of [table, table.replace(/^/gm, '> ')])
        assert.deepEqual(cellsIn(text), ['a', '$|b|$', 'c', ...cells]);
    });
});

describe('finding maths', () => {
  const NOT_MATHS = [
    ...lines`
      It costs $5 and $10, or $5-$10, or $5/$6.
      From US$5 to 10$, or $20,000 and 30$.
      Pay $5 or 10$ now, $ 5 or $ 6.
      价格是$5，折扣后是4$。
      Set $HOME/$USER, $PATH:$HOME/bin and $A$B.
      Use $(pwd)/$(date), "$1" "$@" "$*", $?/$! and $#.
      Both $$ and $$ give the id, and $foo_$bar joins.
      In PHP, $a->$b, $x=$y, $this->name.$suffix and $_GET[$key].
      Use $env:PATH;$env:HOME, $HOME$ or $name$.
      Cells $A$1:$B$2 and user$ then root$.
      Rated $$ or $$$ here.`,
    'Use ${A}${B}, ${HOME}/${x} or ${dir}$.',
  ];
  for (const text of NOT_MATHS) it(`leaves alone: ${text}`, () => assertAsWritten(text));

  const FORMULAS = [
    ['So $x$, $a_i * b_i$ and $O(n \\log n)$.', ['x', 'a_i * b_i', 'O(n \\log n)']],
    ['It costs $5, so $2x + 1$ is $7.', ['2x + 1']],
    ["($f'$, $0^+$, $n!$, $[0, 1)$, $-1$, the $n$-th)", ["f'", '0^+', 'n!', '[0, 1)', '-1', 'n']],
    ['设$x^2$为 \\( y \\) 和 $ \\alpha $', ['x^2', 'y', '\\alpha']],
    ['Then $$E = mc^2$$ holds.', ['E = mc^2']],
    ['Then:\n$$\na\n=\n- b\n$$\nafter', ['a\n=\n- b']],
    ['- item\n  \\[\n  x \\\\ y\n  \\]', ['x \\\\ y']],
    ['> $$x$$', ['x']],
    ['$$\na = 1\n\nb = 2\n\n$$\n\n> \\[\n> x\n>\n> y\n> \\]', ['a = 1\n\nb = 2', 'x\n\ny']],
    ['$$\nstray\n\nThen comes $y$.', ['y']],
    ['So:\n\\begin{align*}\na &= b\n\\end{align*}\nafter', ['\\begin{align*}\na &= b\n\\end{align*}']],
    ['\\begin{equation} x \\end{equation}', ['\\begin{equation} x \\end{equation}']],
    ['\\begin{align} opens it.\n\n\\begin{document}\nx\n\\end{document}', []],
    ['So \\[ x^2 \\] and \\[ y \\], but not \\[2\\] or a\\[i+1\\].', ['x^2', 'y']],
    ['`$x$`, \\$x\\$, $5 for `a$`\n\n\\[1\\]\n\n$$ is the id\n\n$$\nx', []],
  ];
  for (const [text, formulas] of FORMULAS)
    it(`finds ${formulas.length} in ${JSON.stringify(text)}`, () =>
      assert.deepEqual(formulasIn(text), formulas));
});
