import assert from 'node:assert/strict';
import { signalsIn } from '../../../src/core/advice/signals/message-signals.ts';
import { History } from '../../support/history.mjs';

/** The messages, counted from 1, at which the user is stuck. */
function stuckAt(messages) {
  const history = new History();
  for (const message of messages) history.exchange(message);
  const { conversation } = history;
  return conversation.exchanges
    .filter((exchange) => signalsIn(conversation, exchange)[0]?.signal === 'stuck')
    .map(({ turn }) => turn);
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
  ['an error that comes back', [TYPE_ERROR, TYPE_ERROR, OTHER_ERROR, TYPE_ERROR], [4]],
  ['an error with no label', ['a', 'b', 'c'].map((name) => `cp: /srv/${name}: Operation not permitted`), [3]],
  [
    'an error among German words',
    [`Ich bekomme ${TYPE_ERROR}`, `Immer noch:\n${TYPE_ERROR}`, `Wieder ${TYPE_ERROR}`],
    [3],
  ],
  ['an error in Russian', [3, 8, 21].map((line) => `Ошибка: файл не найден, строка ${line}`), [3]],
  ['an error in Chinese', [3, 8, 21].map((line) => `错误：第 ${line} 行 找不到模块`), [3]],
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
  [
    'a question, its log and one attempt',
    ['Why did the parser test fail?', `FAIL parser.test.js\n${TYPE_ERROR}`, 'still red'],
  ],
  ['one error that is pasted twice in a message', [`${TYPE_ERROR}\n${TYPE_ERROR}`, TYPE_ERROR]],
  ['a success in between', [TYPE_ERROR, TYPE_ERROR, 'That fixed it.', TYPE_ERROR]],
  ['a long pause', [TYPE_ERROR, TYPE_ERROR, ...Array(12).fill('Add a footer'), TYPE_ERROR]],
  [
    'the same code pasted three times',
    Array(3).fill(
      "```\nif (!id) throw new TypeError('no id');\nexcept ValueError:\nconsole.error('Failed to load')\n```",
    ),
  ],
  ['the same request three times', Array(3).fill('Write another test for the parser')],
  ['numbered questions', [1, 2, 3, 4].map((step) => `Why does step ${step} matter?`)],
];

describe('being stuck, without a tag', () => {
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
