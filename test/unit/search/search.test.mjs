import assert from 'node:assert/strict';
import fc from 'fast-check';
import { marked } from '../../../src/history/search/marks.ts';
import { readQuery } from '../../../src/history/search/query.ts';
import { History } from '../../support/history.mjs';
import { useHistoryFolder } from '../../support/history-folder.mjs';

const bracketed = (pieces) => pieces.map((piece, index) => (index % 2 ? `[${piece}]` : piece)).join('');

describe("the user's search of the history", () => {
  const place = useHistoryFolder();
  let count = 0;

  function write(id, messages, title = '-') {
    const history = new History({ idPrefix: `${++count}-` });
    history.add({ type: 'title', text: title });
    for (const message of messages) history.exchange(message, '.');
    place.write(id, history);
  }

  async function search(query, messages, title) {
    write('c', messages, title);
    return (await place.open()('find', { query, shown: 1 }))[0];
  }

  /** The excerpt with its marks in brackets, or undefined if nothing is found. */
  async function shown(query, text) {
    const hit = await search(query, [text]);
    return hit && bracketed(hit.excerpt);
  }

  for (const [query, text, expected] of [
    ['750 lru', 'cap the LRU cache at 750', 'cap the [LRU] cache at [750]'],
    ['LRU 751', 'cap the LRU cache at 750', undefined],
    ['cafe', 'Zum Café, bitte', 'Zum [Café], bitte'],
    ['CAFÉ noir', 'cafe\u0301 cre\u0300me noir', '[cafe\u0301] cre\u0300me [noir]'],
    ['strasse zwei', 'Große Straße zwei', 'Große [Straße] [zwei]'],
    ['ПРИВЕТ', 'Он сказал привет', 'Он сказал [привет]'],
    ['istanbul x', 'İstanbul X', '[İstanbul] [X]'],
    ['缓存', '把缓存上限设为750', '把[缓存]上限设为750'],
    ['LRU缓存', '缓存用 LRU', '[缓存]用 [LRU]'],
    ['数据库', '数据 据库', undefined],
    ['データ', 'ﾃﾞｰﾀを読む', '[ﾃﾞｰﾀ]を読む'],
    ['캐시', '캐시를 비우세요', '[캐시]를 비우세요'],
    ['ca', 'a local cache', 'a local [ca]che'],
    ['parserow', 'see src/parseRow.ts', 'see src/[parseRow].ts'],
    ['cache?', 'the cache is full', 'the [cache] is full'],
    ['"LRU cache"', 'the **LRU**\ncache', 'the [LRU cache]'],
    ['lru', '## Use\n**`LRU`**, *not* `a*b*c`', 'Use [LRU], not a*b*c'],
    ['pass', 'pass *args, **kwargs, x**2 and **/*.ts', '[pass] *args, **kwargs, x**2 and **/*.ts'],
    ['**bold**', 'so **bold**', 'so [**bold**]'],
    ['"cache LRU"', 'the LRU cache', undefined],
    ['“lru ca', 'the LRU cache', 'the [LRU ca]che'],
    ['c++', 'C is not C++', 'C is not [C++]'],
    ['c++', 'only C here', undefined],
    ['=>', 'x => y', 'x [=>] y'],
    ['🎉', 'done 🎉', 'done [🎉]'],
    ['a.b', 'axb', undefined],
  ]) {
    it(`gives ${JSON.stringify(expected)} for ${query}`, async () =>
      assert.equal(await shown(query, text), expected));
  }

  it('needs every word, but not in one message', async () => {
    assert.ok(await search('heron walrus', ['a heron', 'a walrus']));
    assert.ok(await search('heron walrus', ['a heron'], 'Walrus notes'));
    assert.equal(await search('heron walrus', ['a heron', 'a seal']), undefined);
  });

  it('ranks words that stand together over scattered ones, and a whole word over a part', async () => {
    const ranked = [
      ['the port number'],
      ['number of the port'],
      ['number of reports'],
      ['a port', 'a number'],
    ];
    ranked.forEach((messages, rank) => write(`c${rank}`, messages));
    const hits = await place.open()('find', { query: 'port number', shown: 9 });
    assert.deepEqual(
      hits.map(({ name }) => name),
      ['c0', 'c1', 'c2', 'c3'],
    );
  });

  it('shows the stretch that holds the most of the query', async () => {
    const text = `A heron. ${'filler '.repeat(9000)}the heron met a walrus${' filler'.repeat(50)}`;
    assert.match(await shown('walrus heron', text), /^…filler .*the \[heron\] met a \[walrus\] filler.*…$/);
  });

  it('takes any query, and loses no text when it marks', async () => {
    const text = fc.string({ unit: 'grapheme' });
    await fc.assert(
      fc.asyncProperty(text, text, async (query, rest) => {
        await search(query, [rest + query]);
        assert.equal(marked(rest + query, readQuery(query)).join(''), rest + query);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
