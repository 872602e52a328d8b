/** Reads a journal's bytes: its lines, and the edges by which a reader knows that it has only grown. */
import type { FileHandle } from 'node:fs/promises';
import { readRange } from './file-operations';

/** The event loop runs between pieces. */
export const PIECE_BYTES = 256 * 1024;
export const NEWLINE = 0x0a;
const EDGE_BYTES = 128;

/** The first bytes, which hold the header's generation, and the last before `offset`. */
export async function edgeBytesOf(file: FileHandle, offset: number): Promise<Buffer> {
  const length = Math.min(offset, EDGE_BYTES);
  const ends = [readRange(file, 0, length), readRange(file, offset - length, length)];
  return Buffer.concat(await Promise.all(ends));
}

/** The lines of one piece at a time, each with its line break. */
export async function* linesOf(
  file: FileHandle,
  start: number,
  end: number,
  withPartialLine: boolean,
): AsyncIterable<Buffer[]> {
  let begun: Buffer[] = [];
  for (let position = start; position < end;) {
    const piece = await readRange(file, position, Math.min(PIECE_BYTES, end - position));
    if (piece.length === 0) break;
    position += piece.length;
    const lines: Buffer[] = [];
    let from = 0;
    for (let at = piece.indexOf(NEWLINE); at >= 0; at = piece.indexOf(NEWLINE, from)) {
      const rest = piece.subarray(from, at + 1);
      lines.push(begun.length > 0 ? Buffer.concat([...begun, rest]) : rest);
      begun = [];
      from = at + 1;
    }
    if (from < piece.length) begun.push(piece.subarray(from));
    yield lines;
  }
  if (withPartialLine && begun.length > 0) yield [Buffer.concat(begun)];
}
