/** A piece of a request: some blocks of one role, with their weight and fingerprint. */
import type { Attachment } from '../conversation/entries';
import { isBlank, utf8Length } from '../text';
import type { PromptBlock } from '../model/api';
import { fingerprint } from '../fingerprint';
import { attachmentSize, type Size, textSize, totalSize } from '../model/tokens/size';

export interface Piece extends Size {
  readonly role: 'user' | 'assistant';
  /** What Show Context calls it. */
  readonly label: string;
  readonly isEmpty: boolean;
  readonly blocks: readonly PromptBlock[];
  readonly hash: string;
}

/** About what a signature holds besides the thinking. */
const SEAL_BYTES = 150;

/** `mask` gives a block as it is sent. The weight and the fingerprint are those of the blocks as given. */
export function piece(
  role: Piece['role'],
  label: string,
  blocks: readonly PromptBlock[],
  mask?: (block: PromptBlock) => PromptBlock,
): Piece {
  const { bytes, dense } = totalSize(blocks.map(blockSize));
  let hash: string | undefined;
  let masked: PromptBlock[] | undefined;
  return {
    role,
    label,
    isEmpty: blocks.length === 0,
    bytes,
    dense,
    // A trim weighs many pieces that are never sent.
    get blocks() {
      return mask ? (masked ??= blocks.map(mask)) : blocks;
    },
    get hash() {
      return (hash ??= fingerprint(role + JSON.stringify(blocks.map(hashedForm))));
    },
  };
}

/** Stored rounds hold fingerprints of this form. Any change to it retires all their thinking. */
function hashedForm(block: PromptBlock): object {
  const { type } = block;
  if (type === 'image')
    return { type, source: { type: 'base64', media_type: block.image.mediaType, data: block.image.data } };
  if (type === 'tool_result')
    return { type, tool_use_id: block.call, content: block.text, ...(block.isError && { is_error: true }) };
  return block;
}

/** No block at all for blank text, which the API refuses. */
export function textBlocks(text: string): PromptBlock[] {
  return isBlank(text) ? [] : [{ type: 'text', text: text.toWellFormed() }];
}

export function attachmentBlocks(attachment: Attachment): PromptBlock[] {
  if (attachment.kind === 'text') {
    const cut = attachment.cut ? ' cut="only the start fitted"' : '';
    return textBlocks(
      `<attachment name=${JSON.stringify(attachment.name)}${cut}>\n${attachment.text}\n</attachment>`,
    );
  }
  return [{ type: 'image', image: attachment }];
}

export function withoutImages(original: Piece, withheld: ReadonlyMap<Attachment, unknown>): Piece {
  if (withheld.size === 0) return original;
  const { role, label, blocks } = original;
  const standInFor = (block: PromptBlock): PromptBlock[] | undefined =>
    block.type === 'image' && withheld.has(block.image)
      ? textBlocks(`[The image ${block.image.name} could not be sent.]`)
      : undefined;
  if (!blocks.some(standInFor)) return original;
  return piece(
    role,
    label,
    blocks.flatMap((block) => standInFor(block) ?? block),
  );
}

/** Servers and chat templates that have no tools refuse earlier calls and results too, or drop them silently. */
export function withCallsAsText({ role, label, blocks }: Piece): Piece {
  return piece(
    role,
    label,
    blocks.flatMap((block) => {
      if (block.type === 'tool_use')
        return textBlocks(`[Called ${block.name} ${JSON.stringify(block.input)}]`);
      if (block.type !== 'tool_result') return block;
      return textBlocks(`[${block.isError ? 'Error' : 'Result'}] ${block.text}`);
    }),
  );
}

function blockSize(block: PromptBlock): Size {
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
      return textSize(block.text);
    case 'image':
      return attachmentSize(block.image);
  }
}
