import assert from 'node:assert/strict';
import { saysItWorks } from '../../../src/core/advice/signals/confirmed.ts';

const PLAIN = [
  'It works!',
  'works now, thanks',
  'Perfect, that worked 🎉',
  'That fixed it. Now the header is misaligned.',
  'It’s working now. Can you add a README?',
  'Thanks! That did the trick.',
  'All tests pass',
  'That works perfectly',
];

const OTHER = [
  'Does it work?',
  'It works?',
  'It works, right?',
  "It doesn't work",
  'It works, but only in Chrome.',
  'It works. However, the footer is gone.',
  'It works on my machine',
  'It worked yesterday.',
  'That works for me. Start with the schema.',
  'That works, go ahead.',
  'Explain how it works.',
  'Make sure that all tests pass.',
  'Thanks!',
  'Fixed width columns, please.',
  '```\nit works\n```',
  `It works. ${'Here is the whole story. '.repeat(40)}`,
];

describe('a confirmation, without a tag', () => {
  it('is seen in a short, plain message', () => assert.deepEqual(PLAIN.filter(saysItWorks), PLAIN));
  it('is not seen in questions, hedges, approvals or code', () =>
    assert.deepEqual(OTHER.filter(saysItWorks), []));
});
