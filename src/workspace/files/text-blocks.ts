/**
 * A file's text in blocks, with unsaved edits and plain line ends. No file is held whole, and no block
 * ends inside a private key, so that each block can be masked with only a short lead-in.
 */
import { leadInAfter } from '../../core/secrets/secrets';
import { characterBoundary, cutToBytes, utf8Length } from '../../core/text';
import { decodeFile, PIECE_BYTES } from './decoding';
import type { NamedFile, Scope } from './scope';

/** More characters than the largest private key has. */
const KEY_LENGTH = 32 * 1024;

export interface TextBlock {
  /** Whole lines, unless one line is longer than a block. */
  text: string;
  /** The number of the line in which it begins, from 1. */
  line: number;
  /** Its last line goes on in the next block. */
  continues: boolean;
  /** What masking needs of the earlier blocks, such as a table's header. */
  leadIn: string;
}

export async function* textBlocks(scope: Scope, file: NamedFile): AsyncGenerator<TextBlock> {
  const unsaved = scope.unsaved.get(file.realPath);
  let pending = '';
  let line = 1;
  let leadIn = '';
  for await (const piece of unsaved ? piecesOf(unsaved.text()) : decodeFile(file, scope.editor)) {
    scope.signal?.throwIfAborted();
    // A carriage return at the very end waits for its line feed.
    pending = (pending + piece).replace(/\r\n|\r(?!$)/g, '\n');
    if (pending.length < PIECE_BYTES) continue;
    const text = pending.slice(0, endOfBlock(pending));
    yield { text, line, continues: !text.endsWith('\n'), leadIn };
    leadIn = leadInAfter(leadIn + text);
    line += countLineEnds(text);
    pending = pending.slice(text.length);
  }
  if (pending) yield { text: pending.replace(/\r$/, '\n'), line, continues: false, leadIn };
}

async function* piecesOf(text: string): AsyncGenerator<string> {
  for (let start = 0; start < text.length; start += PIECE_BYTES) {
    if (start > 0) await new Promise(setImmediate);
    yield text.slice(start, start + PIECE_BYTES);
  }
}

function endOfBlock(text: string): number {
  const end = breakBefore(text, text.length - 1);
  const opening = text.lastIndexOf('-----BEGIN ', end);
  const isOpen = opening > end - KEY_LENGTH && !text.slice(opening, end).includes('-----END ');
  return isOpen ? breakBefore(text, opening) : end;
}

/** After a line if one ends nearby, else where no token or password is likely to be split. */
function breakBefore(text: string, limit: number): number {
  for (const separator of ['\n', ';', ',', ' ']) {
    const at = text.lastIndexOf(separator, limit - 1);
    if (at > limit - KEY_LENGTH) return at + 1;
  }
  return characterBoundary(text, limit);
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** As much of a file as fits, without its final line end. `prepare` sees the text before it is cut. */
export async function readStart(
  scope: Scope,
  file: NamedFile,
  maxBytes: number,
  prepare: (text: string, leadIn: string) => string = (text) => text,
): Promise<{ text: string; cut: boolean }> {
  let text = '';
  let bytes = 0;
  for await (const block of textBlocks(scope, file)) {
    const prepared = prepare(block.text, block.leadIn);
    text += prepared;
    bytes += utf8Length(prepared);
    if (bytes > maxBytes + 1) break;
  }
  return fit(text.endsWith('\n') ? text.slice(0, -1) : text, maxBytes);
}

export function fit(text: string, maxBytes: number): { text: string; cut: boolean } {
  const start = cutToBytes(text, maxBytes);
  return { text: start.toWellFormed(), cut: start.length < text.length };
}
