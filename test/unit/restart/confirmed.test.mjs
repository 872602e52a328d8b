import assert from 'node:assert/strict';
import { reportOf } from '../../../src/core/restart/stuck.ts';

const CONFIRMATIONS = {
  'plain statements': [
    'It works!',
    'It finally works',
    'The app is up and running now',
    'Okay, the script ran successfully.',
    'That worked.',
    'that fixed it',
    'It is working now',
    'Now it works',
    'Yes, this works',
    'Problem solved.',
    'The bug is fixed.',
    'The error is gone now',
    'That did the trick',
    'that did it!',
    'I got it working',
    'Your suggestion worked like a charm',
    'Everything works as expected',
    'All tests pass now.',
    'The tests are green',
    'It compiles now',
    'The upload works now.',
    'Login and logout work',
    'The second one worked',
    'I no longer get the error',
    'It runs without errors now',
  ],
  'terse and mistyped forms': [
    'works',
    'fixed!',
    'Solved, thx',
    'ok its workign now',
    'ty that wokred',
    'thats fixed it',
    'works now 🎉',
    'no more errors',
    '**It works**',
    'it’s working!!',
    'works great thanks a lot',
  ],
  'a success with its story': [
    'I restarted the server and it works now.',
    'Changing it to port 8080 fixed the problem.',
    'It was a typo. Works now.',
    'Never mind, I figured it out.',
    'Thank you so much! The page loads correctly.',
  ],
  'a success with the next request': [
    'That fixed it. Now the header is misaligned.',
    'It works, can you add tests?',
    'Great, that works. How do I deploy it?',
    'The export works. Add a date filter.',
    'perfect it works now add a footer',
  ],
};

const OTHERS = {
  negations: [
    "still doesn't work",
    'It does not work',
    'not fixed',
    'nothing works',
    'It never worked',
    'none of them worked',
    'It no longer works',
    "that didn't fix it",
    "I don't think it works",
    'Neither option worked',
    'it stopped working',
    'no tests pass now',
    'I have not fixed it',
  ],
  questions: [
    'does that work?',
    'is it fixed',
    'it works?',
    'So it works now, right?',
    'Why does it work now?',
    'Explain how it works',
    'Explain how login and logout work',
    'how the cache works',
  ],
  reservations: [
    'it works, but...',
    'It works but it is slow',
    'That fixed it. However, the list is empty.',
    'It works. Still crashes on save.',
    'It seems to work',
    'I think that fixed it',
    'It almost works',
    'it kind of works',
    'It works locally',
    'It only works once',
    'It works, sort of',
    'On Chrome it works, on Safari it does not work',
    'It works. It is slow though.',
  ],
  'conditions and wishes': [
    'If it works, commit it',
    'If I remove the line, it works',
    'Once it works we can ship',
    'I hope that fixed it',
    'That should work',
    'Make sure it works',
    'Refactor it so it works',
    'Change the loop so the tests pass',
    'Fix it and make it work',
    'Keep going until all tests pass',
    "I'll tell you if it worked",
    'Please get it working',
  ],
  'the past and the background': [
    'It worked yesterday',
    'It worked fine. Then I upgraded Node.',
    'The login works fine. The logout fails.',
    'This works:\n```js\nf()\n```',
    'This function works fine. Make it faster.',
    'You said that it works',
    'The old version worked',
    'I have a script. It works fine. Convert it to Go.',
  ],
  'approval and thanks': [
    'That works for me',
    'That works, go ahead',
    'Sure, that works',
    'Sounds good',
    'Looks good, implement it',
    'The plan works',
    'Thanks!',
    'Perfect, thank you',
    'Great work!',
    'nice work, thanks',
    'Thanks for all this work',
    'Good, continue the work',
  ],
  'code, logs and quotations': [
    '```\nIt works!\n```',
    '```\nall tests passed',
    'Print `it works`',
    'The page says "It works!"',
    '> That fixed it.',
    '// fixed',
    '2026-01-05 10:00:01 All tests passed.',
    '[INFO] It works now.',
    '    it works',
    'console.log("done"); // it works',
    'Status: fixed',
  ],
  'other senses': [
    'Use a fixed width',
    'position: fixed',
    'I am working now',
    'She works remotely',
    'Change the working directory',
    'Keep the header fixed',
    'The promise is resolved',
    'The error appears again',
    'The warning shows up now',
  ],
};

describe('a confirmation', () => {
  const confirms = (text) => reportOf(text).confirms;

  for (const [kind, texts] of Object.entries(CONFIRMATIONS)) {
    it(`is found in ${kind}`, () =>
      assert.deepEqual(
        texts.filter((text) => !confirms(text)),
        [],
      ));
  }

  for (const [kind, texts] of Object.entries(OTHERS)) {
    it(`is not found in ${kind}`, () => assert.deepEqual(texts.filter(confirms), []));
  }

  it('is found before and after a megabyte of log, and not inside it', () => {
    const log = `\`\`\`\n${'It works now.\n'.repeat(80_000)}\`\`\``;
    assert.deepEqual([`That fixed it.\n${log}`, `${log}\nThat fixed it.`, log].map(confirms), [
      true,
      true,
      false,
    ]);
  });
});
