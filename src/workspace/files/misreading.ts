/** Tells when a file's text came out garbled, and which encoding the file seems to be in. */
import { isUtf8 } from 'node:buffer';
import { Refusal } from '../refusal';
import { openRegularFile } from './decoding';
import type { NamedFile, Scope } from './scope';

const SAMPLE_BYTES = 1024 * 1024;
const COMMON_HAN = /[的一是不了在人有我这中大为上个文件用和。，]/g;

/** In order: each encoding with letters that its texts abound in, and the share of the non-ASCII that they must have. */
const GUESSES: [label: string, name: string, letters: RegExp, share: number][] = [
  ['shift_jis', 'Shift JIS', /[\u3041-\u30ff]/g, 0.25],
  ['euc-jp', 'EUC-JP', /[\u3041-\u30ff]/g, 0.25],
  ['gbk', 'GBK', COMMON_HAN, 0.08],
  ['big5', 'Big5', COMMON_HAN, 0.08],
  ['utf-16le', 'UTF-16 LE', COMMON_HAN, 0.08],
  ['utf-16be', 'UTF-16 BE', COMMON_HAN, 0.08],
  ['euc-kr', 'EUC-KR', /[이다는을에의하가고니]/g, 0.1],
  ['windows-1252', 'Latin-1 (Windows 1252)', /(?<=[a-z])[À-ÿ]|[À-ÿ](?=[a-z])/gi, 0.5],
  ['windows-1251', 'Windows 1251', /[оеаинт]/g, 0.35],
];

/** `text` is what the file was read as. With `allowsStrays`, a few bad bytes in UTF-8 pass, as in a log. */
export async function refuseIfMisread(
  scope: Scope,
  file: NamedFile,
  text: string,
  options: { allowsStrays: boolean },
): Promise<void> {
  const cause = await misreadingOf(scope, file, text, options);
  if (cause)
    throw new Refusal(`${cause} Open it with Reopen with Encoding, or set files.encoding, and try again.`);
}

/** For text that goes to the model all the same, since code is mostly ASCII. Undefined if it was read rightly. */
export async function misreadingNote(
  scope: Scope,
  file: NamedFile,
  text: string,
): Promise<string | undefined> {
  const cause = await misreadingOf(scope, file, text, { allowsStrays: true });
  return cause && `${cause} Its text beyond ASCII is garbled until the user sets files.encoding.`;
}

/** `text`, under that note if it needs one. */
export async function withMisreadingNote(scope: Scope, file: NamedFile, text: string): Promise<string> {
  const note = await misreadingNote(scope, file, text);
  return note ? `[${note}]\n${text}` : text;
}

async function misreadingOf(
  scope: Scope,
  file: NamedFile,
  text: string,
  { allowsStrays }: { allowsStrays: boolean },
): Promise<string | undefined> {
  const lost = count(text, /\uFFFD/g);
  if (lost === 0 || scope.unsaved.has(file.realPath)) return undefined;
  if (allowsStrays && count(text, /[^\0-\x7f]/g) > 4 * lost) return undefined;
  const handle = await openRegularFile(file);
  const { buffer, bytesRead } = await handle
    .read(Buffer.alloc(SAMPLE_BYTES), 0, SAMPLE_BYTES, 0)
    .finally(() => handle.close());
  const bytes = buffer.subarray(0, bytesRead);
  if (isUtf8(bytes) || /^(?:fffe|feff)/.test(bytes.toString('hex', 0, 2))) return undefined;
  const guess = guessEncoding(bytes);
  if (allowsStrays && !guess && lost * 1000 < text.length) return undefined;
  const looks = guess
    ? `It looks like ${guess}.`
    : 'It may be in GBK, Shift JIS, Latin-1 or another encoding.';
  const tried = scope.editor.encodingOf(file.realPath).replace(/^utf8.*/, 'UTF-8');
  return `${file.name} cannot be read as ${tried}. ${looks}`;
}

function guessEncoding(bytes: Buffer): string | undefined {
  return GUESSES.find(([label, , letters, share]) => {
    const text = new TextDecoder(label).decode(bytes, { stream: true });
    return !text.includes('\uFFFD') && count(text, letters) > share * count(text, /[^\0-\x7f]/g);
  })?.[1];
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
