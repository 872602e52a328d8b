import assert from 'node:assert/strict';
import { asPrompt } from '../../../src/core/export/copy-as-prompt.ts';
import { History } from '../../support/history.mjs';

describe('copying as a prompt', () => {
  it('gives the draft alone when there is no history', () => {
    assert.equal(asPrompt(new History().conversation, 'Why?'), 'Why?');
  });

  it('numbers the exchanges that are in context', () => {
    const history = new History();
    history.exchange('One?', 'Yes.');
    history.add({ type: 'leave-out', message: history.exchange('Left out?'), on: true });
    history.exchange('Alone?', 'Yes.', { alone: true });
    history.exchange('Two?', 'No.');
    assert.equal(
      asPrompt(history.conversation, 'Three?'),
      'Previous conversation:\nQ1: One?\nA1: Yes.\n\nQ2: Two?\nA2: No.\n\nCurrent question:\nThree?',
    );
  });

  it('keeps the handoff, carried pins and attached text', () => {
    const history = new History();
    history.add({ type: 'handoff', text: 'We chose SQLite.', from: 'old' });
    history.add({ type: 'carried', origin: 'm', speaker: 'user', text: 'No ORMs.', attachments: [] });
    history.ask('Review this.', { attachments: [{ kind: 'text', name: 'db.ts', text: 'open()' }] });
    assert.equal(
      asPrompt(history.conversation, ''),
      'Previous conversation:\nSummary of an earlier conversation: We chose SQLite.\n\nPinned message: No ORMs.\n\n' +
        'Q1: Review this.\n[Attached: db.ts]\n```\nopen()\n```\nA1: (no answer)\n\nCurrent question:\n',
    );
  });
});
