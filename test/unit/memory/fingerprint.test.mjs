import assert from 'node:assert/strict';
import { attachmentBlocks, piece, textBlocks } from '../../../src/core/prompt/piece.ts';
import { imageAttachment } from '../../support/image.mjs';

describe("a piece's fingerprint", () => {
  it('is what the first release stored, so that old thinking stays valid', () => {
    const blocks = [
      { type: 'tool_result', call: 'a', text: 'found', isError: false },
      { type: 'tool_result', call: 'b', text: 'none', isError: true },
      ...attachmentBlocks(imageAttachment('a.png')),
      ...textBlocks('Hi'),
    ];
    assert.equal(piece('user', 'Turn 1', blocks).hash, '1n1p11p1uirzvv');
  });
});
