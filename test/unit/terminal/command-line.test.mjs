import assert from 'node:assert/strict';
import fc from 'fast-check';
import { commandLineFor } from '../../../src/core/terminal/command-line.ts';

const TYPED = [
  ['sh', 'npm test\n', 'npm test'],
  ['sh', '# Install\r\nnpm ci # quietly\r\n\r\n\tnpm test\r\n', 'npm ci; npm test'],
  ['sh', "echo '# a' b#c $#\necho do\nls", "echo '# a' b#c $#; echo do; ls"],
  ['sh', 'curl a \\\n  -v |\n  jq &&\n  ls &\nwait', 'curl a -v | jq && ls & wait'],
  [
    'sh',
    'for a in b c\ndo\n  if x; then\n    y\n  else\n    z\n  fi\ndone',
    'for a in b c; do if x; then y; else z; fi; done',
  ],
  ['sh', 'f()\n{\n  a\n}\nfunction g {\n  b\n}', 'f() { a; }; function g { b; }'],
  ['sh', 'find . -exec a {} \\;\nb=$(c)\na=()\nd 2>&1\ne', 'find . -exec a {} \\;; b=$(c); a=(); d 2>&1; e'],
  ['sh', '$HOME/go\n$x', '$HOME/go; $x'],
  ['console', '$ npm ci\nadded 3\n> a@1 test\n$ ls \\\n> -l\ntotal 0', 'npm ci; ls -l'],
  ['console', '(env) me@box:~/a$ for a in b; do\n>   c\n>   d\n> done\nb', 'for a in b; do c; d; done'],
  ['powershell', 'PS C:\\a> cd "b # c" # go\nPS C:\\a> ls `\n  -Force', 'cd "b # c"; ls -Force'],
  ['cmd', 'rem go\nset A=1\ndir', 'set A=1& dir'],
];

const REFUSED = [
  ['sh', '> out.txt\necho hi >> out.txt', /prompt or may empty a file/],
  ['console', '> npm test', /prompt or may empty a file/],
  ['sh', 'cat <<EOF\na\nEOF', /here-document/],
  ['console', '$ cat <<EOF\na\nEOF', /here-document/],
  ['console', '$ git commit -m "a\nb"', /left open/],
  ['sh', 'git commit -m "a\nb"', /inside quotes/],
  ['sh', "echo it's\nls", /left open/],
  ['sh', 'a=(\n b\n)', /inside brackets/],
  ['sh', 'case a in\n b) c;;\nesac', /case/],
  ['sh', "printf 'a\tb'", /a tab/],
  ['sh', 'ls\rpwd', /U\+000D/],
  ['sh', 'ls \x1b[201~', /U\+001B/],
  ['sh', 'ls \u202e', /U\+202E/],
  ['sh', '# nothing\n', /no command/],
  ['powershell', 'if ($a) {\n b\n}', /several lines/],
  ['cmd', 'if exist a dir\ndir b', /condition/],
];

describe('a shell block for the terminal', () => {
  for (const [language, code, text] of TYPED) {
    it(`is typed as ${text}`, () => assert.deepEqual(commandLineFor(code, language), { ok: true, text }));
  }
  for (const [language, code, reason] of REFUSED) {
    it(`is refused for ${JSON.stringify(code)}`, () =>
      assert.match(commandLineFor(code, language).reason, reason));
  }

  it('is not joined for a shell that would read the commands as one', () => {
    assert.match(commandLineFor('del a\ncd b', 'sh', 'cmd').reason, /another shell/);
    assert.equal(commandLineFor('npm test', 'sh', 'cmd').text, 'npm test');
    assert.equal(commandLineFor('a\nb', 'sh', 'pwsh').text, 'a; b');
  });

  it('never has a line break or a control character', () => {
    const piece = fc.constantFrom(
      ...'ab \n\n\r\t\'"`\\#$;|&(){}^\x03\x0f\x1b\x7f\x85\u2028',
      '$ ',
      'do',
      'ls\n',
    );
    let typed = 0;
    const code = fc.array(piece).map((pieces) => pieces.join(''));
    const property = fc.property(code, fc.constantFrom('sh', 'pwsh', 'cmd'), (text, language) => {
      const result = commandLineFor(text, language);
      if (!result.ok) return;
      typed++;
      assert.match(result.text, /^[ -~]+$/);
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
    assert.ok(typed > 300, `Only ${typed} were typed.`);
  });
});
