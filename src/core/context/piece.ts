/** A piece of a request: some blocks of one role, with their weight and fingerprint. */
import type { Attachment } from '../conversation/entries';
import { isBlank, utf8Length } from '../text';
import type { RequestBlock } from './api';
import { fingerprint } from './fingerprint';
import { attachmentBytes, BLOCK_OVERHEAD_BYTES } from './size';

export interface Piece {
  readonly role: 'user' | 'assistant';
  /** What Show Context calls it. */
  readonly label: string;
  readonly blocks: readonly RequestBlock[];
  readonly bytes: number;
  readonly hash: string;
}

/** An image weighs by its pixels, which its block does not tell. */
const imageOf = new WeakMap<RequestBlock, Attachment>();

export function piece(role: Piece['role'], label: string, blocks: readonly RequestBlock[]): Piece {
  let hash: string | undefined;
  return {
    role,
    label,
    blocks,
    bytes: blocks.reduce((sum, block) => sum + BLOCK_OVERHEAD_BYTES + blockBytes(block), 0),
    // A trim weighs many pieces that are never sent.
    get hash() {
      return (hash ??= fingerprint(role + JSON.stringify(blocks)));
    },
  };
}

/** No block at all for blank text, which the API refuses. */
export function textBlocks(text: string): RequestBlock[] {
  return isBlank(text) ? [] : [{ type: 'text', text: text.toWellFormed() }];
}

export function attachmentBlocks(attachment: Attachment): RequestBlock[] {
  if (attachment.kind === 'text') {
    const cut = attachment.cut ? ' cut="only the start fitted"' : '';
    return textBlocks(
      `<attachment name=${JSON.stringify(attachment.name)}${cut}>\n${attachment.text}\n</attachment>`,
    );
  }
  const image: RequestBlock = {
    type: 'image',
    source: { type: 'base64', media_type: attachment.mediaType, data: attachment.data },
  };
  imageOf.set(image, attachment);
  return [image];
}

export function withoutImages(original: Piece, withheld: ReadonlyMap<Attachment, unknown>): Piece {
  const { role, label, blocks } = original;
  const standInFor = (block: RequestBlock): RequestBlock[] | undefined => {
    const image = imageOf.get(block);
    return image && withheld.has(image)
      ? textBlocks(`[The image ${image.name} could not be sent.]`)
      : undefined;
  };
  if (withheld.size === 0 || !blocks.some(standInFor)) return original;
  return piece(
    role,
    label,
    blocks.flatMap((block) => standInFor(block) ?? block),
  );
}

function blockBytes(block: RequestBlock): number {
  switch (block.type) {
    case 'text':
      return utf8Length(block.text);
    // The server counts the full thinking, which the signature holds, and not the summary.
    case 'thinking':
      return Math.max(utf8Length(block.thinking), Math.round(block.signature.length * 0.75));
    case 'redacted_thinking':
      return Math.round(block.data.length * 0.75);
    case 'tool_use':
      return block.id.length + block.name.length + utf8Length(JSON.stringify(block.input));
    case 'tool_result':
      return block.tool_use_id.length + utf8Length(block.content);
    case 'image': {
      const image = imageOf.get(block);
      return image ? attachmentBytes(image) : 0;
    }
  }
}
