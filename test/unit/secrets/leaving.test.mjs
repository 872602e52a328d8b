import assert from 'node:assert/strict';
import { maskedText } from '../../../src/core/conversation/masked.ts';
import { asPrompt } from '../../../src/core/export/copy-as-prompt.ts';
import { jsonExport } from '../../../src/core/export/json-export.ts';
import { markdownExport } from '../../../src/core/export/markdown-export.ts';
import { pinsOf } from '../../../src/core/prompt/pins.ts';
import { piecesOf } from '../../../src/core/prompt/turns.ts';
import { noteText } from '../../../src/core/prompt/trim-note.ts';
import { History } from '../../support/history.mjs';

const TOKEN = `ghp_${'Zq7Lm2Xv9Rt4'.repeat(3)}`;
const PASSWORD = ['Tr0ub4dor', '3xQ9z'].join('&');
const ANY_PART = /Zq7L|Tr0ub/;

function imported(history, text, attachments = []) {
  const message = history.add({ type: 'message', text, attachments });
  history.add({ type: 'sent', message, date: '', applied: [] });
  return message;
}

function withSecretsEverywhere() {
  const history = new History();
  const message = imported(history, `Deploy with ${TOKEN} today`, [
    { kind: 'text', name: 'users.csv', text: `user,password\nann,${PASSWORD}\n` },
  ]);
  const input = { command: `gh auth ${TOKEN}`, logins: [{ password: PASSWORD }] };
  const reply = history.answer(
    message,
    [
      { type: 'thinking', thinking: `They gave me ${TOKEN}.`, signature: '' },
      { type: 'text', text: `I will use ${TOKEN}.` },
      { type: 'tool_use', id: 'call', name: 'Bash', input },
    ],
    { outcome: { kind: 'done', stop: 'tool_use' } },
  );
  history.add({ type: 'tool-results', message, reply, results: [{ call: 'call', text: `Took ${TOKEN}` }] });
  history.add({ type: 'note', text: `! export GH=${TOKEN}` });
  history.add({ type: 'milestone', kind: 'commit', label: `${'Rotate it. '.repeat(5)}Now ${TOKEN}` });
  for (const speaker of ['user', 'assistant']) history.add({ type: 'pin', message, speaker, on: true });
  return { history, message };
}

const markdownOf = ({ entries }) =>
  [...markdownExport([{ id: 'a', entries }], { formatTime: String })].join('');

function sentOf({ conversation }) {
  const { asked, rounds } = piecesOf(conversation, conversation.exchanges[0]);
  return JSON.stringify([asked, ...rounds.flatMap(({ said, results }) => [said, results])]);
}

describe('text that leaves a conversation', () => {
  const ways = {
    'a request': sentOf,
    'a Markdown export': markdownOf,
    'Copy as Prompt': ({ conversation }) => asPrompt(conversation, ''),
    'the pins of a handoff': ({ conversation }) => JSON.stringify(pinsOf(conversation)),
    "a trim's note": ({ conversation }, through) => noteText(conversation, { through, quotes: [] }),
    'the title': ({ conversation }) => conversation.title,
  };
  for (const [way, textOf] of Object.entries(ways)) {
    it(`has no secret that nobody was asked about in ${way}`, () => {
      const { history, message } = withSecretsEverywhere();
      const text = textOf(history, message);
      assert.match(text, /Deploy with \[masked\] today/);
      assert.doesNotMatch(text, ANY_PART);
    });

    it(`keeps a secret that the user chose to send in ${way}`, () => {
      const history = new History();
      const message = history.exchange(`Use ${TOKEN}`);
      history.add({ type: 'pin', message, speaker: 'user', on: true });
      assert.ok(textOf(history, message).includes(TOKEN));
    });
  }

  it('stays as it was written in the conversation and in the JSON export', () => {
    const { history } = withSecretsEverywhere();
    const before = [...jsonExport([{ id: 'a', entries: history.entries }])].join('');
    markdownOf(history);
    sentOf(history);
    assert.equal([...jsonExport([{ id: 'a', entries: history.entries }])].join(''), before);
    assert.ok(before.includes(TOKEN) && history.conversation.exchanges[0].message.text.includes(TOKEN));
  });

  it('is judged with the rest of its text, wherever a quote cuts it', () => {
    const history = new History();
    const text = `user,password\nann,${PASSWORD}\n\`\`\`\nThen ${TOKEN} is next.`;
    const message = imported(history, text);
    const quote = (start, end) =>
      noteText(history.conversation, { through: message, quotes: [{ message, part: 0, start, end }] });
    for (let cut = 1; cut < text.length; cut++) {
      assert.doesNotMatch(quote(0, cut) + quote(cut, text.length), /Tr|Q9z|ghp|Rt4/, `at ${cut}`);
    }
    assert.match(quote(text.indexOf('ann'), text.indexOf('\n```')), /\] ann,\[masked\]$/);
  });

  it('is masked wherever the secret lies in a long text, and nothing else is', () => {
    const history = new History();
    imported(history, 'Hello');
    for (const at of [0, 63_990]) {
      const text = (secret) => `${'plain text'.repeat(at / 10)} ${secret} ${'more words '.repeat(700)}`;
      assert.ok(maskedText(history.conversation.exchanges[0], text(TOKEN)) === text('[masked]'), `at ${at}`);
    }
  });

  it('has a title that another tool gave masked', () => {
    const history = new History();
    imported(history, 'Hello');
    history.add({ type: 'title', text: `Fix ${TOKEN}` });
    assert.match(markdownOf(history), /^# Fix \\?\[masked/);
  });
});
