/** Keeps images and large attachments in files beside the journal, each named by its content. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attachment, Entry } from '../core/conversation/entries';
import { makeFolder, namesIn, remove, retrying, unlessMissing, writeAtomically } from './file-operations';
import { digest } from './layout';

const LARGEST_INLINE_TEXT = 16 * 1024;
const FILE_NAME = /^[0-9a-f]{32}$/;

type StoredAttachment = Attachment & { file?: unknown };

/** Stands in for lost content, so that the message can still be shown and sent. */
export function lostAttachment({ name }: Attachment): Attachment {
  return { kind: 'text', name, text: '[This attachment is no longer available.]' };
}

/** Writes the entry's files, adds their names to `used`, and gives its line for the journal. */
export async function moveToFiles(folder: string, entry: Entry, used: Set<string>): Promise<string> {
  if (entry.type === 'unknown') {
    for (const data of entry.files ?? []) await keepInFile(folder, Buffer.from(data, 'base64'), used);
    return entry.line;
  }
  if (entry.type !== 'message' && entry.type !== 'carried') return JSON.stringify(entry);
  const attachments: StoredAttachment[] = [];
  for (const attachment of entry.attachments) {
    const bytes = bytesOf(attachment);
    if (!bytes) {
      attachments.push(attachment);
      continue;
    }
    const file = await keepInFile(folder, bytes, used);
    attachments.push({ ...withContent(attachment, Buffer.alloc(0)), file });
  }
  return JSON.stringify({ ...entry, attachments });
}

/** If not, `fillFromFiles` has nothing to do. */
export function mayNameFiles(entry: Entry): boolean {
  return entry.type === 'unknown' || ('attachments' in entry && entry.attachments.length > 0);
}

/** The entry as it was appended. The names of attachments that are gone are added to `lost`. */
export async function fillFromFiles(
  folder: string,
  entry: Entry,
  lost: string[],
  textOnly = false,
): Promise<Entry> {
  if (entry.type === 'unknown') {
    const contents = await Promise.all(filesNamedIn(entry.line).map((file) => readIntact(folder, file)));
    const files = contents.flatMap((bytes) => bytes?.toString('base64') ?? []);
    return files.length > 0 ? { ...entry, files } : entry;
  }
  if (entry.type !== 'message' && entry.type !== 'carried') return entry;
  const attachments: Attachment[] = [];
  for (const { file, ...attachment } of entry.attachments as StoredAttachment[]) {
    if (file === undefined || (textOnly && attachment.kind === 'image')) {
      attachments.push(attachment);
      continue;
    }
    const bytes = await readIntact(folder, file);
    if (!bytes) lost.push(attachment.name);
    attachments.push(bytes ? withContent(attachment, bytes) : lostAttachment(attachment));
  }
  return { ...entry, attachments };
}

export async function removeFilesExcept(folder: string, used: Set<string>): Promise<void> {
  if (used.size === 0) return remove(folder);
  for (const file of await namesIn(folder)) {
    if (!used.has(file)) await remove(join(folder, file));
  }
}

/** Every string in the line that could be a file's name, since a newer Cairn may name one anywhere. */
export function filesNamedIn(line: string): string[] {
  return line.match(/(?<=")[0-9a-f]{32}(?=")/g) ?? [];
}

async function keepInFile(folder: string, bytes: Buffer, used: Set<string>): Promise<string> {
  const file = digest(bytes);
  if (!used.has(file) && !(await readIntact(folder, file))) {
    await makeFolder(folder);
    await writeAtomically(join(folder, file), [bytes]);
  }
  used.add(file);
  return file;
}

/** Undefined for what stays in the journal: short text, and whatever a file would not give back exactly. */
function bytesOf(attachment: Attachment): Buffer | undefined {
  if (attachment.kind === 'text') {
    const { text } = attachment;
    return text.length > LARGEST_INLINE_TEXT && text.isWellFormed() ? Buffer.from(text) : undefined;
  }
  const bytes = Buffer.from(attachment.data, 'base64');
  return bytes.toString('base64') === attachment.data ? bytes : undefined;
}

function withContent(attachment: Attachment, bytes: Buffer): Attachment {
  return attachment.kind === 'text'
    ? { ...attachment, text: bytes.toString('utf8') }
    : { ...attachment, data: bytes.toString('base64') };
}

async function readIntact(folder: string, file: unknown): Promise<Buffer | undefined> {
  if (typeof file !== 'string' || !FILE_NAME.test(file)) return undefined;
  const bytes = await retrying(() => unlessMissing(readFile(join(folder, file)))).catch(() => undefined);
  return bytes && digest(bytes) === file ? bytes : undefined;
}
