/** Keeps images and large attachments in files beside the journal, each named by its content. */
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Attachment, Entry } from '../core/conversation/entries';
import { carriedLine, readEntry } from '../core/conversation/read-entry';
import { makeFolder, namesIn, remove, retrying, unlessMissing, writeAtomically } from './file-operations';
import { digest } from './layout';

const LARGEST_INLINE_TEXT = 16 * 1024;
const FILE_NAME = /^[0-9a-f]{32}$/;

type StoredAttachment = Attachment & { file?: unknown };
/** Any object in a line that this Cairn only carries, if it names a file. */
type FileHolder = Record<string, unknown> & { file: string };

/** The journal's own line of a carried entry that was filled from files. */
const unfilledLines = new WeakMap<Entry, string>();

/** Stands in for lost content, so that the message can still be shown and sent. */
export function lostAttachment({ name }: Attachment): Attachment {
  return { kind: 'text', name, text: '[This attachment is no longer available.]' };
}

/** Writes the entry's files, adds their names to `used`, and gives its line for the journal. */
export async function moveToFiles(folder: string, entry: Entry, used: Set<string>): Promise<string> {
  const line = carriedLine(entry);
  if (line !== undefined) {
    const emptied = await emptyLine(folder, line, used);
    return unfilledLines.get(entry) ?? emptied;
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
  return carriedLine(entry) !== undefined || ('attachments' in entry && entry.attachments.length > 0);
}

/** The entry as it was appended. The names of attachments that are gone are added to `lost`. */
export async function fillFromFiles(
  folder: string,
  entry: Entry,
  lost: string[],
  textOnly = false,
): Promise<Entry> {
  const line = carriedLine(entry);
  if (line !== undefined) return (await fillLine(folder, line, lost)) ?? entry;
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

/** Puts each file's content beside its name, so that it goes along into an export or an Undo. */
async function fillLine(folder: string, line: string, lost: string[]): Promise<Entry | undefined> {
  const { value, holders } = fileHoldersIn(line);
  const gone = new Set<unknown>();
  for (const holder of holders) {
    const { field, encoding } = contentPlaceOf(holder);
    if (holder[field]) continue;
    const bytes = await readIntact(folder, holder.file);
    if (bytes) holder[field] = bytes.toString(encoding);
    else gone.add(holder);
  }
  let entry =
    holders.length > 0 ? readEntry(value, gone.size === holders.length ? line : undefined) : undefined;
  if (entry && 'attachments' in entry) {
    const stored = (value as { attachments: unknown[] }).attachments;
    const isGone = (at: number): boolean => gone.has(stored[at]);
    lost.push(...entry.attachments.flatMap(({ name }, at) => (isGone(at) ? name : [])));
    entry = {
      ...entry,
      attachments: entry.attachments.map((each, at) => (isGone(at) ? lostAttachment(each) : each)),
    };
  }
  if (entry) unfilledLines.set(entry, line);
  return entry;
}

/** The reverse of `fillLine`. */
async function emptyLine(folder: string, line: string, used: Set<string>): Promise<string> {
  const { value, holders } = fileHoldersIn(line);
  let isChanged = false;
  for (const holder of holders) {
    const { field, encoding } = contentPlaceOf(holder);
    const content = holder[field];
    const bytes = typeof content === 'string' ? Buffer.from(content, encoding) : undefined;
    if (!bytes || digest(bytes) !== holder.file) continue;
    await keepInFile(folder, bytes, used);
    holder[field] = '';
    isChanged = true;
  }
  for (const file of filesNamedIn(line)) used.add(file);
  return isChanged ? JSON.stringify(value) : line;
}

function fileHoldersIn(line: string): { value: unknown; holders: FileHolder[] } {
  const holders: FileHolder[] = [];
  if (filesNamedIn(line).length === 0) return { value: undefined, holders };
  const value: unknown = JSON.parse(line, function (this: FileHolder, field, member: unknown) {
    if (field === 'file' && typeof member === 'string' && FILE_NAME.test(member)) holders.push(this);
    return member;
  });
  return { value, holders };
}

function contentPlaceOf({ kind }: FileHolder): { field: string; encoding: BufferEncoding } {
  return kind === 'text' ? { field: 'text', encoding: 'utf8' } : { field: 'data', encoding: 'base64' };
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
