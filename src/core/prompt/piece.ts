/** A piece of a request: some blocks of one role, with their weight and fingerprint. */
import type { Attachment } from '../conversation/entries';
import { isBlank, utf8Length } from '../text';
import type { RequestBlock } from './api';
import { fingerprint } from './fingerprint';
import { attachmentSize, NO_SIZE, type Size, textSize, totalSize } from './tokens/size';

export interface Piece extends Size {
  readonly role: 'user' | 'assistant';
  /** What Show Context calls it. */
  readonly label: string;
  readonly blocks: readonly RequestBlock[];
  readonly hash: string;
}

/** An image weighs by its pixels, which its block does not tell. */
const imageOf = new WeakMap<RequestBlock, Attachment>();

/** About what a signature holds besides the thinking. */
const SEAL_BYTES = 150;

export function piece(role: Piece['role'], label: string, blocks: readonly RequestBlock[]): Piece {
  const { bytes, dense } = totalSize(blocks.map(blockSize));
  let hash: string | undefined;
  return {
    role,
    label,
    blocks,
    bytes,
    dense,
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

function blockSize(block: RequestBlock): Size {
  switch (block.type) {
    case 'text':
      return textSize(block.text);
    // The server counts the full thinking, which the signature holds, and not the summary.
    case 'thinking':
      return {
        bytes: Math.max(utf8Length(block.thinking), Math.round(block.signature.length * 0.75) - SEAL_BYTES),
        dense: 0,
      };
    case 'redacted_thinking':
      return { bytes: Math.round(block.data.length * 0.75), dense: 0 };
    case 'tool_use':
      return textSize(block.name + JSON.stringify(block.input));
    case 'tool_result':
      return textSize(block.content);
    case 'image': {
      const image = imageOf.get(block);
      return image ? attachmentSize(image) : NO_SIZE;
    }
  }
}
