/** A snapshot of one file for a message: its text, or the image that it is. */
import { realpath } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Attached } from '../../chat/ports/workspace';
import { isBlank } from '../../core/text';
import { openRegularFile } from '../files/decoding';
import { Refusal } from '../refusal';
import { type NamedFile, nameOf, placeOf, type Scope } from '../files/scope';
import { readStart } from '../files/text-blocks';

const MAX_IMAGE_MEGABYTES = 30;

/** How PNG, JPEG, GIF and WebP files begin, in hexadecimal. */
const IMAGE_SIGNATURE = /^(89504e470d0a1a0a|ffd8ff|474946383[79]61|52494646.{8}57454250)/;

export function textAttachment(name: string, { text, cut }: { text: string; cut: boolean }): Attached {
  return { kind: 'attachment', attachment: { kind: 'text', name, text, ...(cut && { cut }) } };
}

/** A file from elsewhere goes by its last name alone, which keeps the user's folders out of the request. */
export async function pickedFile(scope: Scope, absolutePath: string): Promise<NamedFile> {
  const place = placeOf(scope, absolutePath);
  return {
    name: place?.path ? nameOf(place) : basename(absolutePath).normalize(),
    realPath: scope.unsaved.has(absolutePath) ? absolutePath : await realpath(absolutePath),
  };
}

export async function snapshotOf(scope: Scope, file: NamedFile, maxBytes: number): Promise<Attached> {
  const data = scope.unsaved.has(file.realPath) ? undefined : await readIfImage(file);
  if (data) return { kind: 'raw-image', name: file.name, data };
  const start = await readStart(scope, file, maxBytes);
  if (start.cut && start.text === '') throw new Refusal(`There is no room left for ${file.name}.`);
  if (!start.cut && isBlank(start.text)) throw new Refusal(`${file.name} is empty.`);
  return textAttachment(file.name, start);
}

async function readIfImage(file: NamedFile): Promise<string | undefined> {
  const handle = await openRegularFile(file);
  try {
    const { buffer } = await handle.read(Buffer.alloc(12), 0, 12, 0);
    if (!IMAGE_SIGNATURE.test(buffer.toString('hex'))) return undefined;
    if ((await handle.stat()).size > MAX_IMAGE_MEGABYTES * 1024 * 1024) {
      throw new Refusal(`${file.name} is too large: an image can have at most ${MAX_IMAGE_MEGABYTES} MB.`);
    }
    return await handle.readFile('base64');
  } finally {
    await handle.close();
  }
}
