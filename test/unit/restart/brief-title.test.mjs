import assert from 'node:assert/strict';
import { buildBrief } from '../../../src/core/handoff/brief.ts';
import { History } from '../../support/history.mjs';

describe('the title of a conversation that has only its brief', () => {
  function titleFor(text) {
    const history = new History();
    history.add({ type: 'handoff', from: 'earlier', text });
    return history.conversation.title;
  }

  it("is the brief's first line, without Markdown", () => {
    assert.equal(
      titleFor('## Next\n- Test **all** of `walk.mjs`\n\n## Goal\nAdd descent.'),
      'Test all of walk.mjs',
    );
  });

  it('is none if the brief had nothing to quote', () => {
    assert.equal(titleFor(buildBrief(new History().conversation)), '');
  });
});
