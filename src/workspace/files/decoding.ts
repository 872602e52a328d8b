/** A file's text as the editor would show it. */
import { constants, type FileHandle, open, stat } from 'node:fs/promises';
import type { EditorFiles } from '../../chat/ports/editor-files';
import { Refusal } from '../refusal';
import type { NamedFile } from './scope';

/** The editor gives no extension the text of a larger file. */
const MAX_MEGABYTES = 50;

/** Opening a pipe or a device could wait for ever, so only a regular file is opened. */
export async function openRegularFile({ name, realPath }: NamedFile): Promise<FileHandle> {
  const stats = await stat(realPath);
  if (stats.isDirectory()) throw new Refusal(`${name} is a folder, not a file.`);
  if (!stats.isFile()) throw new Refusal(`${name} is not a regular file.`);
  if (stats.size > MAX_MEGABYTES * 1024 * 1024)
    throw new Refusal(`${name} is too large: the limit is ${MAX_MEGABYTES} MB.`);
  return open(realPath, constants.O_RDONLY | constants.O_NONBLOCK);
}

export async function decodeFile(file: NamedFile, editor: EditorFiles): Promise<string> {
  const handle = await openRegularFile(file);
  return decodeBytes(await handle.readFile().finally(() => handle.close()), file, editor);
}

/** `bytes` may be another version of `file`, such as the committed one. */
export function decodeBytes(bytes: Buffer, file: NamedFile, editor: EditorFiles): Promise<string> {
  return editor
    .decode(bytes, file.realPath)
    .catch(() => Promise.reject(new Refusal(`${file.name} is a binary file, not text.`)));
}

/** Undefined unless the text has replacement characters. */
export function encodingWarning({ name }: Pick<NamedFile, 'name'>, text: string): string | undefined {
  return text.includes('\uFFFD')
    ? `${name} has characters that could not be decoded. Set files.encoding to its encoding.`
    : undefined;
}
