/** From a file's bytes to its lines. A byte order mark names the encoding, and without one it is UTF-8. */
import { Unreadable } from '../report';

/** A file's content, which need not be in memory. */
export interface FileContent {
  size: number;
  chunks(): Iterable<Uint8Array>;
}

export const CHUNK_BYTES = 1 << 20;

export function contentOf(bytes: Uint8Array): FileContent {
  const count = Math.ceil(bytes.length / CHUNK_BYTES);
  const chunkAt = (_: unknown, at: number): Uint8Array =>
    bytes.subarray(at * CHUNK_BYTES, (at + 1) * CHUNK_BYTES);
  return { size: bytes.length, chunks: () => Array.from({ length: count }, chunkAt) };
}

/** The text of a file's first bytes, however damaged. It serves only to tell what the file is. */
export function startOf(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes, { stream: true });
}

/** Lines come without their endings. Half a character at the very end is dropped, since a log may be cut there. */
export function forEachLine(chunks: Iterable<Uint8Array>, visit: (line: string) => void): void {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let unfinished = '';
  // Files that were joined end to end have a byte order mark in the middle.
  const pass = (line: string): void =>
    visit(line.slice(line.startsWith('\ufeff') ? 1 : 0, line.endsWith('\r') ? -1 : undefined));
  for (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    const lines = decode(decoder, chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    lines.forEach(pass);
  }
  pass(unfinished);
}

function decode(decoder: InstanceType<typeof TextDecoder>, chunk: Uint8Array): string {
  try {
    return decoder.decode(chunk, { stream: true });
  } catch {
    throw new Unreadable(
      `The file is not valid ${decoder.encoding.toUpperCase()}. It is binary, compressed or in another encoding. ` +
        'Unpack it or save it as UTF-8, and import it again.',
    );
  }
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}
