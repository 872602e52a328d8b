/** An index as it lies beside its journal. It holds the journal's words, so it is owner-only and erased with them. */
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { OWNER_ONLY, remove } from '../../disk/file-operations';
import { INDEX, versionOfJournal } from '../../disk/layout';
import type { ConversationIndex } from './conversation-index';
import { TOKENISER_VERSION } from './tokens';

/** Raise it with any change to what an index holds. */
const LAYOUT_VERSION = 2;
const FORMAT = `cairn-index ${LAYOUT_VERSION} ${TOKENISER_VERSION}`;
const CHECKSUM_BYTES = 4;

export interface VersionedIndex {
  /** That of the journal, when it was read. */
  version: string;
  index: ConversationIndex;
  isDamaged: boolean;
}

/** Undefined if it is missing, damaged or of another format. */
export function readIndexFile(folder: string, name: string): VersionedIndex | undefined {
  try {
    const bytes = readFileSync(join(folder, name + INDEX));
    const body = bytes.subarray(0, -CHECKSUM_BYTES);
    if (crc32(body) !== bytes.readUInt32LE(body.length)) return undefined;
    const { format, ...saved } = deserialize(body) as VersionedIndex & { format: string };
    return format === FORMAT ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Never rejects, since an index can be made again. */
export async function writeIndexFile(folder: string, name: string, saved: VersionedIndex): Promise<void> {
  const path = join(folder, name + INDEX);
  const body = serialize({ format: FORMAT, ...saved });
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(body));
  try {
    // The checksum shows a write that was cut short, so it need not be atomic.
    await writeFile(path, [body, checksum], { mode: OWNER_ONLY });
    // An erasure meanwhile has removed the old index, and this one may hold its words.
    if (versionOfJournal(folder, name) !== saved.version) await remove(path);
  } catch {
    return;
  }
}
