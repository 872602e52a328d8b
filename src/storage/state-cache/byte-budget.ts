/** Counts out the bytes of workspaceState. */
import type { Attachment, Entry } from '../../core/conversation/entries';
import { lostAttachment } from '../../disk/attachment-files';
import { entryForState } from './state-entries';

const LARGE_ATTACHMENT = 16 * 1024;
const measured = new WeakMap<object, number>();

/** Its size in a JSON list, comma included. An object is measured once, and must not change. */
export function bytesOf(value: object): number {
  const bytes = measured.get(value) ?? Buffer.byteLength(JSON.stringify(entryForState(value as Entry))) + 1;
  measured.set(value, bytes);
  return bytes;
}

export function totalBytes(values: readonly object[]): number {
  return values.reduce((sum, value) => sum + bytesOf(value), 0);
}

export function isLarge(attachment: Attachment): boolean {
  return (attachment.kind === 'text' ? attachment.text : attachment.data).length > LARGE_ATTACHMENT;
}

export class ByteBudget {
  constructor(public left: number) {}

  /** Takes room for all of the values, or for none. */
  take(values: readonly object[]): boolean {
    const bytes = totalBytes(values);
    if (bytes > this.left) return false;
    this.left -= bytes;
    return true;
  }

  /** The entries as they are, else without their large attachments, else undefined. */
  fit(entries: readonly Entry[]): readonly Entry[] | undefined {
    if (this.take(entries)) return entries;
    const lighter = entries.map(withoutLargeAttachments);
    return this.take(lighter) ? lighter : undefined;
  }
}

function withoutLargeAttachments(entry: Entry): Entry {
  if ((entry.type !== 'message' && entry.type !== 'carried') || !entry.attachments.some(isLarge))
    return entry;
  const attachments = entry.attachments.map((each) => (isLarge(each) ? lostAttachment(each) : each));
  return { ...entry, attachments };
}
