import assert from 'node:assert/strict';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { markSecrets } from '../../../src/history/import/entries/mark-secrets.ts';
import { History } from '../../support/history.mjs';

const TOKEN = `ghp_${'Zq7Lm2Xv9Rt4'.repeat(3)}`;

function markedEntries(text, attachments) {
  const history = new History();
  history.exchange(text, 'Seen.', { attachments });
  Array.from(markSecrets(history.entries));
  return history.entries;
}

const messageIn = (entries) => new Conversation(entries).exchanges[0].message;

describe('the secrets of imported text', () => {
  it('are masked wherever they lie in a long text, and nothing else is', () => {
    for (const at of [0, 49_990, 63_990, 99_990, 113_990]) {
      const text = (secret) => `${'plain text'.repeat(at / 10)} ${secret} ${'more words '.repeat(7000)}`;
      assert.ok(messageIn(markedEntries(text(TOKEN))).text === text('[masked]'), `at ${at}`);
    }
  });

  it('stay masked when a text stands in for a lost image', () => {
    const entries = markedEntries('See these', [
      { kind: 'image', name: 'a.png', mediaType: 'image/png', data: '', width: 1, height: 1 },
      { kind: 'text', name: 'b.txt', text: `Use ${TOKEN}` },
    ]);
    entries[0].attachments[0] = { kind: 'text', name: 'a.png', text: 'It is gone.' };
    assert.deepEqual(
      messageIn(entries).attachments.map(({ text }) => text),
      ['It is gone.', 'Use [masked]'],
    );
  });
});
