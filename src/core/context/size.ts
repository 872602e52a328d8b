/** Sizes before they become tokens. Everything is weighed in UTF-8 bytes, which track tokens across scripts. */
import type { Attachment } from '../conversation/entries';
import { utf8Length } from '../text';

/** Until a model's own usage has been seen. On the high side, as newer models count more tokens. */
export const DEFAULT_TOKENS_PER_BYTE = 0.3;

/** What the server wraps around each block. */
export const BLOCK_OVERHEAD_BYTES = 12;

const IMAGE_PATCH_PIXELS = 28;

export function attachmentBytes(attachment: Attachment): number {
  if (attachment.kind === 'text') return utf8Length(attachment.name) + utf8Length(attachment.text);
  const patches =
    Math.ceil(attachment.width / IMAGE_PATCH_PIXELS) * Math.ceil(attachment.height / IMAGE_PATCH_PIXELS);
  return Math.ceil(patches / DEFAULT_TOKENS_PER_BYTE);
}
