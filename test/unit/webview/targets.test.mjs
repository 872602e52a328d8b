import assert from 'node:assert/strict';
import fc from 'fast-check';
import { isWebAddress, pathInCode, pathInLink, splitAtPaths } from '../../../src/webview/markdown/targets.ts';

describe('what a click may open', () => {
  it('takes only http, https and mailto for web addresses', () => {
    const addresses = ['https://a.b', 'HTTP://a.b', 'mailto:a@b.c', 'command:x', 'javascript:x', 'file:///a'];
    assert.deepEqual(addresses.filter(isWebAddress), addresses.slice(0, 3));
  });

  it('finds the file and the line in inline code', () => {
    assert.deepEqual(pathInCode('src/a.ts:12'), { path: 'src/a.ts', line: 12 });
    assert.deepEqual(pathInCode('src/a.ts:12:5'), { path: 'src/a.ts', line: 12 });
    assert.deepEqual(pathInCode('app/[id]/café.tsx#L3-L9'), { path: 'app/[id]/café.tsx', line: 3 });
    assert.deepEqual(pathInCode('C:\\shop\\a.cs:7'), { path: 'C:\\shop\\a.cs', line: 7 });
    assert.deepEqual(pathInCode('package.json'), { path: 'package.json' });
  });

  it('takes a name without an ending for a file only with a line or a folder', () => {
    assert.deepEqual(['Makefile:2', 'ci/Dockerfile', 'Makefile', 'port:80'].map(pathInCode), [
      { path: 'Makefile', line: 2 },
      { path: 'ci/Dockerfile' },
      undefined,
      undefined,
    ]);
  });

  it('does not take ordinary code for a file', () => {
    const code = [
      'user.name',
      'res.json',
      '.ts',
      '*.ts',
      'a / b',
      '1/2.5',
      'and/or',
      'example.com/a.js',
      'x().c',
    ];
    assert.deepEqual(code.filter(pathInCode), []);
  });

  it('takes a link for a file unless it has a scheme or a host', () => {
    assert.deepEqual(pathInLink('docs/my%20notes.md#usage'), { path: 'docs/my notes.md' });
    assert.deepEqual(pathInLink('Makefile:3'), { path: 'Makefile', line: 3 });
    const others = [
      'command:a.b',
      'command%3Aa.b',
      'file:///etc/a',
      '//host/a.ts',
      '%5C%5Chost%5Ca',
      '#top',
      '',
    ];
    assert.deepEqual(others.filter(pathInLink), []);
  });

  it('finds paths in prose without the punctuation around them', () => {
    assert.deepEqual(splitAtPaths('Node.js reads (src/a.ts:12), then b.py:3.'), [
      'Node.js reads (',
      { text: 'src/a.ts:12', target: { path: 'src/a.ts', line: 12 } },
      '), then ',
      { text: 'b.py:3', target: { path: 'b.py', line: 3 } },
      '.',
    ]);
  });

  it('keeps every character of the prose', () => {
    const word = fc.constantFrom('src/a.ts', ':12', '.', ' ', '(', ')', '/', 'é', '🚀', '"');
    fc.assert(
      fc.property(fc.array(word), (words) => {
        const pieces = splitAtPaths(words.join(''));
        assert.equal(pieces.map((piece) => piece.text ?? piece).join(''), words.join(''));
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});

describe('a path with spaces or brackets', () => {
  it('is a link in code if it has a line, and in prose if its brackets are a folder', () => {
    assert.deepEqual(pathInCode('my docs/plan a.md:9'), { path: 'my docs/plan a.md', line: 9 });
    assert.equal(pathInCode('cat docs/a.md'), undefined);
    assert.deepEqual(splitAtPaths('(see app/(auth)/[id]/page.tsx:9)')[1].target, {
      path: 'app/(auth)/[id]/page.tsx',
      line: 9,
    });
  });
});
