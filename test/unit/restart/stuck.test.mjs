import assert from 'node:assert/strict';
import { isStuck, reportOf } from '../../../src/core/advice/signals/stuck.ts';

/** The messages, counted from 1, at which the user is stuck. */
function stuckAt(messages) {
  const reports = messages.map(reportOf);
  return reports.flatMap((_, index) => (isStuck(reports.slice(0, index + 1)) ? [index + 1] : []));
}

const TYPE_ERROR = "TypeError: Cannot read properties of undefined (reading 'id')";
const OTHER_ERROR = 'ReferenceError: total is not defined';
const THIRD_ERROR = 'RangeError: Invalid array length';

const CASES = [
  [
    'the same pasted error',
    [TYPE_ERROR, `I get this error: ${TYPE_ERROR}`, `\`\`\`\nUncaught ${TYPE_ERROR}\n\`\`\``],
    [3],
  ],
  [
    'an error whose numbers and paths change',
    [
      "Error: ENOENT: no such file or directory, open '/tmp/a1/x.csv'",
      "Error: ENOENT: no such file or directory, open 'C:\\b\\y.csv'",
      "Error: ENOENT: no such file or directory, open '/var/77/z.csv'",
    ],
    [3],
  ],
  [
    "a linter's finding that moves",
    ['a.go:1:2: unused variable x', 'b.go:30:2: unused variable x', 'a.go:9:4: unused variable x'],
    [3],
  ],
  [
    'an error and two bare repeats',
    [TYPE_ERROR, 'same error', 'Still the same.', 'stil not workign'],
    [3, 4],
  ],
  ['a failure in words', ['The upload fails', "That didn't help", 'The upload still fails'], [3]],
  [
    'a first report that no rule knows',
    ['The logo sits on top of the menu', 'still wrong', 'no change'],
    [3],
  ],
  [
    'a symptom said three times',
    ['The total shows 0 for every order', 'why does the total show 0?', 'every order total shows 0'],
    [3],
  ],
  [
    'reports with a question between',
    [TYPE_ERROR, 'failed again', 'Why is that?', 'Where do I put it?', 'the problem persists'],
    [5],
  ],
  ['an error that comes back', [TYPE_ERROR, TYPE_ERROR, OTHER_ERROR, TYPE_ERROR], [4]],
  [
    'a failure described in new words each time',
    ['The export crashes', 'The export button does not respond', 'it still gives me an empty file'],
    [3],
  ],
  [
    'a named failure that returns after another',
    ['The export fails', 'export is still broken', 'The logo is missing', 'The export still fails'],
    [4],
  ],
  ['an error pasted after the words for it', ['The import fails', TYPE_ERROR, 'that failed to fix it'], [3]],
  ['an error with no label', ['a', 'b', 'c'].map((name) => `cp: /srv/${name}: Operation not permitted`), [3]],
  [
    'words that a program could have printed',
    [TYPE_ERROR, 'It still cannot find the user', 'I still get permission denied'],
    [3],
  ],
  [
    'something that cannot be done',
    ['I am unable to delete a row', 'unable to delete it still', 'no change'],
    [3],
  ],
  ['a user who has counted', ['Sort the list', 'For the third time, it is still not sorted'], [2]],
];

const PROGRESS = [
  ['three different errors', [TYPE_ERROR, OTHER_ERROR, THIRD_ERROR]],
  [
    'different errors announced with "still"',
    [TYPE_ERROR, `Still failing: ${OTHER_ERROR}`, `still broken\n${THIRD_ERROR}`],
  ],
  [
    'different errors with the same trailer and warning',
    [TYPE_ERROR, OTHER_ERROR, THIRD_ERROR].map(
      (error) => `Warning: punycode is deprecated\n${error}\nerror: Command failed with exit code 1`,
    ),
  ],
  ['different missing modules', ['a', 'b', 'c'].map((name) => `Error: Cannot find module './${name}'`)],
  ['different status codes', [401, 404, 500].map((code) => `Error: Request failed with status code ${code}`)],
  ['an error said to be new', [TYPE_ERROR, 'same error', 'Now I get a different error', 'that did not work']],
  [
    'different things that are still wrong',
    ['The footer is missing', 'The avatar is still blank', 'Search is still too slow'],
  ],
  [
    'new faults in one feature',
    ['The export crashes', 'The export has the wrong delimiter', 'The export does not show a progress bar'],
  ],
  ['a failure that has changed', ['The export crashes', 'Now the export is blank', 'still blank']],
  ['a request to look elsewhere', [TYPE_ERROR, 'same error', 'Check the other files for the same bug']],
  ['another thing that does not work', [TYPE_ERROR, 'same error', 'The search is not working']],
  ['a success in between', [TYPE_ERROR, 'same error', 'That fixed it.', TYPE_ERROR]],
  [
    'a long pause',
    [TYPE_ERROR, 'same error', 'Add a footer', 'Add a logo', 'Add a menu', 'Add a title', 'still broken'],
  ],
  [
    '"still" and "again" in other senses',
    [
      TYPE_ERROR,
      'I still need a README',
      "I still don't understand",
      'Explain it again',
      'Is it still failing?',
      'If it still fails, retry',
    ],
  ],
  [
    'the same code pasted three times',
    Array(3).fill(
      "```\nif (!id) throw new TypeError('no id');\nexcept ValueError:\nconsole.error('Failed to load')\n```",
    ),
  ],
  ['the same request three times', Array(3).fill('Write another test for the parser')],
  ['numbered questions', [1, 2, 3, 4].map((step) => `Why does step ${step} matter?`)],
];

describe('being stuck', () => {
  for (const [name, messages, expected] of CASES) {
    it(`is seen in ${name}`, () => assert.deepEqual(stuckAt(messages), expected));
  }

  for (const [name, messages] of PROGRESS) {
    it(`is not seen in ${name}`, () => assert.deepEqual(stuckAt(messages), []));
  }

  it('finds the error at the end of a megabyte of log', () => {
    assert.deepEqual(stuckAt(Array(3).fill(`${'[info] tick\n'.repeat(90_000)}${TYPE_ERROR}`)), [3]);
  });
});
