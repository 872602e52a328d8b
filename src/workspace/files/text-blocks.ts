/**
 * A file's text in blocks, with unsaved edits and plain line ends. No block
 * ends inside a private key, so that each block can be masked with only a short lead-in.
 */
import { endOfPiece, PIECE_LENGTH } from '../../core/secrets/pieces';
import { leadInAfter } from '../../core/secrets/secrets';
import { cutToBytes, utf8Length } from '../../core/text';
import { decodeFile } from './decoding';
import type { NamedFile, Scope } from './scope';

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
  for await (const piece of piecesOf(unsaved?.text() ?? (await decodeFile(file, scope.editor)))) {
    scope.signal?.throwIfAborted();
    // A carriage return at the very end waits for its line feed.
    pending = (pending + piece).replace(/\r\n|\r(?!$)/g, '\n');
    if (pending.length < PIECE_LENGTH) continue;
    const text = pending.slice(0, endOfPiece(pending));
    yield { text, line, continues: !text.endsWith('\n'), leadIn };
    leadIn = leadInAfter(leadIn + text);
    line += countLineEnds(text);
    pending = pending.slice(text.length);
  }
  if (pending) yield { text: pending.replace(/\r$/, '\n'), line, continues: false, leadIn };
}

async function* piecesOf(text: string): AsyncGenerator<string> {
  for (let start = 0; start < text.length; start += PIECE_LENGTH) {
    if (start > 0) await new Promise(setImmediate);
    yield text.slice(start, start + PIECE_LENGTH);
  }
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
