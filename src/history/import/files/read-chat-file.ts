/** The worker's job of reading a file of conversations. It hands them over in pieces that the host takes in at once. */
import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Entry } from '../../../core/conversation/entries';
import { causeOfFileError } from '../../../core/file-error';
import type { JobHandler } from '../../../core/job';
import { drained } from '../drained';
import { type ImportResult, readArchive, readImport } from '../read-import';
import { type ImportOptions, Unreadable } from '../report';
import { CHUNK_BYTES, type FileContent, contentOf } from './text';
import { isZip, withTextMembers } from './zip';

export interface ReadOrder {
  /** A path on this machine, or the bytes of a file from elsewhere. */
  file: string | Uint8Array;
  modifiedAt: number;
  now: number;
  /** The ids of the conversations that are wanted. By default, all. */
  only?: string[];
  /** Its last line may be half written, and is left for the next time. */
  isGrowing?: boolean;
}

/** The share of the file that has been read, or further entries of conversation `id`. */
export type ReadPiece = { share: number } | { id: string; entries: Entry[] };

const PIECE_CHARACTERS = 1 << 20;

/** The result has no records: they have been reported. */
export const readChatFile: JobHandler<ReadOrder, ImportResult, ReadPiece> = async (order, report) => {
  const { file, only, now, modifiedAt } = order;
  let reported = 0;
  const result = await read(file, order.isGrowing === true, {
    now,
    modifiedAt,
    path: typeof file === 'string' ? file : undefined,
    digest: (text) => createHash('sha256').update(text).digest('hex'),
    advance(share) {
      if (share >= reported + 0.01) void report({ share: (reported = share) });
    },
  }).catch((error: unknown): ImportResult => {
    if (error instanceof Unreadable) return { ok: false, problem: error.message };
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return { ok: false, problem: `It could not be read: ${causeOfFileError(error)}.` };
  });
  const wanted = only && new Set(only);
  for (const { id, entries } of drained(result.ok ? result.records : [])) {
    if (wanted && !wanted.has(id)) continue;
    let piece: Entry[] = [];
    let characters = 0;
    for (const entry of drained(entries)) {
      piece.push(entry);
      characters += JSON.stringify(entry).length;
      if (characters < PIECE_CHARACTERS && entries.length > 0) continue;
      await report({ id, entries: piece });
      [piece, characters] = [[], 0];
    }
  }
  return result;
};

async function read(
  file: string | Uint8Array,
  isGrowing: boolean,
  options: ImportOptions,
): Promise<ImportResult> {
  const descriptor = typeof file === 'string' ? openSync(file, 'r') : undefined;
  try {
    const content =
      descriptor === undefined ? contentOf(file as Uint8Array) : contentOnDisk(descriptor, isGrowing);
    const [start = new Uint8Array()] = content.chunks();
    if (!isZip(start)) return readImport(content, options);
    return await withTextMembers(file, (members) => readArchive(members, options));
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** What a running tool appends meanwhile is for the next import. */
function contentOnDisk(descriptor: number, isGrowing: boolean): FileContent {
  const whole = fstatSync(descriptor).size;
  const end = Buffer.alloc(isGrowing ? Math.min(whole, CHUNK_BYTES) : 0);
  readSync(descriptor, end, 0, end.length, whole - end.length);
  const size = whole - end.length + end.lastIndexOf('\n') + 1;
  return {
    size,
    *chunks() {
      const bytes = new Uint8Array(Math.min(size, CHUNK_BYTES));
      for (let start = 0, count; start < size; start += count) {
        count = readSync(descriptor, bytes, 0, Math.min(bytes.length, size - start), start);
        if (count === 0) throw new Unreadable('It changed while it was read. Import it again.');
        yield bytes.subarray(0, count);
      }
    },
  };
}
