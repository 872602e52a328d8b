/** A file on the disk, read as the importer asks for it, so that its bytes are never all in memory. */
import { readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { causeOfFileError } from '../../../core/file-error';
import type { Bytes } from './decode';
import { Unreadable } from '../report';

/** A zip's directory is asked for a few bytes at a time. */
const BLOCK_BYTES = 1 << 14;

/** The first `length` bytes: what a running tool appends meanwhile is for the next import. */
export function bytesOf({ fd }: FileHandle, length: number): Bytes {
  let block: Uint8Array = new Uint8Array();
  let offset = 0;
  return {
    length,
    subarray(start, askedEnd) {
      const end = Math.min(askedEnd, length);
      if (start < offset || end > offset + block.length) {
        offset = start - (start % BLOCK_BYTES);
        block = read(fd, offset, Math.min(Math.max(end, offset + BLOCK_BYTES), length) - offset);
      }
      return block.subarray(start - offset, end - offset);
    },
  };
}

/** The readers cannot wait for a promise. They ask for little at a time, and pause between. */
function read(fd: number, position: number, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  for (let filled = 0, count; filled < length; filled += count) {
    try {
      count = readSync(fd, bytes, filled, length - filled, position + filled);
    } catch (error) {
      throw new Unreadable(`It could not be read: ${causeOfFileError(error)}.`);
    }
    if (count === 0) throw new Unreadable('It changed while it was read. Import it again.');
  }
  return bytes;
}
