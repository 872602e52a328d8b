/** Turns a file's bytes into text, a piece at a time, and refuses what is not text. */
import { isUtf8 } from 'node:buffer';
import { constants, type FileHandle, open, stat } from 'node:fs/promises';
import type { EditorFiles } from '../../chat/ports/editor-files';
import { Refusal } from '../refusal';
import type { NamedFile } from './scope';

export const PIECE_BYTES = 128 * 1024;
const SAMPLE_BYTES = 8000;

/** Control characters, apart from those that logs and old sources hold: bell to carriage return, escape. */
const CONTROL = /[^\u0007-\r\u001b -\uffff]/g; // eslint-disable-line no-control-regex

/** Opening a pipe or a device could wait for ever, so only a regular file is opened. */
export async function openRegularFile({ name, realPath }: NamedFile): Promise<FileHandle> {
  const stats = await stat(realPath);
  if (stats.isDirectory()) throw new Refusal(`${name} is a folder, not a file.`);
  if (!stats.isFile()) throw new Refusal(`${name} is not a regular file.`);
  return open(realPath, constants.O_RDONLY | constants.O_NONBLOCK);
}

export async function* decodeFile(file: NamedFile, editor: EditorFiles): AsyncGenerator<string> {
  const handle = await openRegularFile(file);
  try {
    yield* decodePieces(() => readPiece(handle), file, editor);
  } finally {
    await handle.close();
  }
}

/** Decodes another version of `file`, such as the committed one. */
export async function decodeBytes(bytes: Buffer, file: NamedFile, editor: EditorFiles): Promise<string> {
  const pieces = [bytes];
  const nextPiece = (): Promise<Buffer> => Promise.resolve(pieces.pop() ?? Buffer.alloc(0));
  let text = '';
  for await (const piece of decodePieces(nextPiece, file, editor)) text += piece;
  return text;
}

/** UTF-8 and UTF-16 are recognised. Anything else is left to the editor and its `files.encoding`. */
async function* decodePieces(
  nextPiece: () => Promise<Buffer>,
  file: NamedFile,
  editor: EditorFiles,
): AsyncGenerator<string> {
  let bytes = await nextPiece();
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const wide = utf16Form(sample, () => editor.encodingOf(file.realPath));
  const binary = new Refusal(`${file.name} is a binary file, not text.`);
  if (looksBinary(wide ? new TextDecoder(wide).decode(sample) : sample.toString('latin1'))) throw binary;

  if (wide) {
    const decoder = new TextDecoder(wide);
    for (; bytes.length > 0; bytes = await nextPiece()) yield decoder.decode(bytes, { stream: true });
    return;
  }
  const hasMark = sample.toString('hex', 0, 3) === 'efbbbf';
  if (hasMark) bytes = bytes.subarray(3);
  while (bytes.length > 0) {
    const next = await nextPiece();
    const whole = next.length > 0 ? bytes.subarray(0, endOfWholeCharacters(bytes)) : bytes;
    if (hasMark || isUtf8(whole)) yield whole.toString('utf8');
    else yield await editor.decode(whole, file.realPath).catch(() => Promise.reject(binary));
    bytes = Buffer.concat([bytes.subarray(whole.length), next]);
  }
}

async function readPiece(handle: FileHandle): Promise<Buffer> {
  const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(PIECE_BYTES), 0, PIECE_BYTES, null);
  return buffer.subarray(0, bytesRead);
}

function utf16Form(sample: Buffer, configured: () => string): 'utf-16le' | 'utf-16be' | undefined {
  const mark = sample.toString('hex', 0, 2);
  if (mark === 'fffe') return 'utf-16le';
  if (mark === 'feff') return 'utf-16be';
  if (sample.length % 2 === 1 || (!sample.includes(0) && !looksBinary(sample.toString('latin1'))))
    return undefined;
  const setting = configured();
  if (setting === 'utf16le') return 'utf-16le';
  if (setting === 'utf16be') return 'utf-16be';
  // Without a mark, mostly Latin text shows itself by a zero in every other byte.
  const zerosAt = (parity: number): number => sample.filter((byte, at) => !byte && at % 2 === parity).length;
  if (zerosAt(1) > sample.length / 3) return 'utf-16le';
  if (zerosAt(0) > sample.length / 3) return 'utf-16be';
  return (['utf-16le', 'utf-16be'] as const).find((form) =>
    isEastAsianText(new TextDecoder(form).decode(sample)),
  );
}

/** Other bytes, read in pairs, soon give a character from elsewhere. */
function isEastAsianText(text: string): boolean {
  const foreign =
    text.match(/[^\t\n\r -~\u2010-\u2027\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff5e]/g)?.length ?? 0;
  return text.length >= 4 && foreign < text.length / 50 && /[\n \u3001\u3002\uff0c]/.test(text);
}

function looksBinary(sample: string): boolean {
  if (sample.includes('\0') || sample.startsWith('%PDF-')) return true;
  return (sample.match(CONTROL)?.length ?? 0) > Math.max(2, sample.length / 25);
}

/** No encoding of the editor's, UTF-16 apart, has a byte below "0" inside a longer character. */
function endOfWholeCharacters(bytes: Buffer): number {
  const plain = bytes.findLastIndex((byte) => byte < 0x30);
  if (plain >= 0) return plain + 1;
  const lastStart = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return lastStart > 0 ? lastStart : bytes.length;
}
