/** From a file's bytes to its text, a chunk at a time, so that the whole text is never in memory. */
import { type Steps, Unreadable } from '../report';

type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const CHUNK_BYTES = 1 << 16;

/** A file's content, which need not be in memory. */
export interface Bytes {
  readonly length: number;
  subarray(start: number, end: number): Uint8Array;
}

export function* chunksOf(bytes: Bytes, size = CHUNK_BYTES): Iterable<Uint8Array> {
  for (let start = 0; start < bytes.length; start += size) {
    yield bytes.subarray(start, Math.min(start + size, bytes.length));
  }
}

/** A log that is still being written `mayBeCut` in the middle of a character. */
export function* decode(chunks: Iterable<Uint8Array>, { mayBeCut = false } = {}): Generator<string, void> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const position = new Position();
  for (const chunk of chunks) {
    if (!decoder) refuseBinary(chunk);
    decoder ??= new TextDecoder(encodingOf(chunk), { fatal: true });
    let text: string;
    try {
      text = decoder.decode(chunk, { stream: true });
    } catch {
      // The chunk may begin with the end of a sound character.
      const replaced = new TextDecoder(decoder.encoding).decode(chunk).replace(/^\ufffd+/, '');
      position.pass(replaced.slice(0, Math.max(replaced.indexOf('\ufffd'), 0)));
      throw undecodable(decoder.encoding, position);
    }
    position.pass(text);
    yield text;
  }
  if (!decoder || mayBeCut) return;
  try {
    decoder.decode();
  } catch {
    throw undecodable(decoder.encoding, position);
  }
}

/** The text of the first bytes, however damaged. It serves only to tell what the file is. */
export function* decodeStart(chunks: Iterable<Uint8Array>, maxBytes: number): Steps<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let text = '';
  let bytes = 0;
  for (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    text += decoder.decode(chunk, { stream: true });
    bytes += chunk.length;
    if (bytes >= maxBytes) break;
    yield;
  }
  return text;
}

/** Lines come without their endings, whichever those are. */
export function* forEachLine(chunks: Iterable<string>, visit: (line: string) => Steps | void): Steps {
  let unfinished = '';
  for (const chunk of chunks) {
    // Copies, because a line that is kept would otherwise keep its whole chunk in memory.
    const lines = JSON.parse(JSON.stringify(chunk.split('\n'))) as string[];
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) {
      const steps = visit(withoutReturn(line));
      if (steps) yield* steps;
    }
    yield;
  }
  yield* visit(withoutReturn(unfinished)) ?? [];
}

function withoutReturn(line: string): string {
  return line.endsWith('\r') ? line.slice(0, -1) : line;
}

/** A place in a text that goes by in pieces. */
export class Position {
  line = 1;
  column = 1;

  pass(text: string): void {
    let lineStart = 0;
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', lineStart)) {
      this.line++;
      this.column = 1;
      lineStart = end + 1;
    }
    this.column += text.length - lineStart;
  }
}

export function describePlace({ line, column }: { line: number; column: number }): string {
  return `line ${line}, column ${column}`;
}

export function refuseBinary([first, second, third, fourth]: Uint8Array): void {
  const startsWith = (a: number, b: number): boolean => first === a && second === b;
  if (startsWith(0x1f, 0x8b) || startsWith(0x28, 0xb5)) {
    const format = first === 0x1f ? 'gzip' : 'zstd';
    throw new Unreadable(
      `The file is a compressed archive (${format}). Unpack it, and import the file inside.`,
    );
  }
  if (startsWith(0, 0) || (third === 0 && fourth === 0)) {
    throw new Unreadable('The file is binary or UTF-32. Cairn imports text in UTF-8 or UTF-16.');
  }
}

/** Every format starts with an ASCII character, so without a byte order mark the zero bytes tell UTF-16. */
function encodingOf([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || second === 0) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return 'utf-8';
}

/** Guessing another encoding could change the text without anyone noticing, so the user is asked. */
function undecodable(encoding: string, position: Position): Unreadable {
  const name = encoding === 'utf-8' ? 'UTF-8' : 'UTF-16';
  return new Unreadable(
    `The file is not valid ${name} at ${describePlace(position)}. It is cut short, binary or in another encoding. ` +
      'Save it as UTF-8, and import it again.',
  );
}
