import assert from 'node:assert/strict';
import { literalPattern } from '../../../src/core/conversation/find.ts';

describe('Find in a conversation', () => {
  for (const [query, text, match] of [
    ['cafe', 'Zum Café, bitte', 'Café'],
    ['CAFÉ', 'a cafe', 'cafe'],
    ['café noir', 'cafe\u0301 noir', 'cafe\u0301 noir'],
    ['cafe\u0301', 'café', 'café'],
    ['viet istanbul', 'Việt İstanbul', 'Việt İstanbul'],
    ['ελλαδα', 'Ελλάδα', 'Ελλάδα'],
    ['a\\d(b', 'a\\d(b', 'a\\d(b'],
    ['が캐', 'か캐 が캐', 'が캐'],
    ['a.b', 'axb', undefined],
  ])
    it(`gives ${match} for ${query}`, () => assert.equal(literalPattern(query).exec(text)?.[0], match));
});
