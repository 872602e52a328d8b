/** The size of a text, and the tokens that it comes to. */
import type { Attachment, EntryOf } from '../../conversation/entries';
import { utf8Length } from '../../text';
import { denseBytes } from './density';

export interface Size {
  /** In UTF-8. */
  readonly bytes: number;
  /** Those of `bytes` that are dense: see `denseBytes`. */
  readonly dense: number;
}

/** Tokens per byte, of ordinary text and of dense text. */
export interface Rates {
  readonly plain: number;
  readonly dense: number;
}

/** Until a model's own usage has been seen. On the high side, as newer models count more tokens. */
export const DEFAULT_TOKENS_PER_BYTE = 0.3;
export const DEFAULT_RATES: Rates = { plain: DEFAULT_TOKENS_PER_BYTE, dense: 0.75 };

/** What is only estimated is taken as a little larger, so that a miss stays within the budget. */
export const ESTIMATE_MARGIN = 1.05;

/** The room that a trim leaves for what a server wraps around each block. */
export const BLOCK_OVERHEAD_BYTES = 12;

export const NO_SIZE: Size = { bytes: 0, dense: 0 };

const IMAGE_PATCH_PIXELS = 28;

export function textSize(text: string): Size {
  return { bytes: utf8Length(text), dense: denseBytes(text) };
}

export function totalSize(sizes: readonly Size[]): Size {
  const total = { ...NO_SIZE };
  for (const { bytes, dense } of sizes) {
    total.bytes += bytes;
    total.dense += dense;
  }
  return total;
}

export function attachmentSize(attachment: Attachment): Size {
  if (attachment.kind === 'text') return totalSize([attachment.name, attachment.text].map(textSize));
  const patches =
    Math.ceil(attachment.width / IMAGE_PATCH_PIXELS) * Math.ceil(attachment.height / IMAGE_PATCH_PIXELS);
  return { bytes: Math.ceil(patches / DEFAULT_TOKENS_PER_BYTE), dense: 0 };
}

export function tokensIn({ bytes, dense }: Size, rates: Rates): number {
  return (bytes - dense) * rates.plain + dense * rates.dense;
}

/** The bytes of ordinary text that take as many tokens. Room is given out in these. */
export function weightOf({ bytes, dense }: Size, rates: Rates): number {
  return bytes + Math.ceil(dense * (rates.dense / rates.plain - 1));
}

export function setupSize({ system, tools }: Pick<EntryOf<'setup'>, 'system' | 'tools'>): Size {
  const definitions = tools.map((tool) => tool.name + tool.description + JSON.stringify(tool.input_schema));
  return totalSize([system, ...definitions].map(textSize));
}
