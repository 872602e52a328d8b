/** One conversation's file, read a piece at a time and only as far as it has grown. Writers hold its lock. */
import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { type FileHandle, open, truncate } from 'node:fs/promises';
import { join } from 'node:path';
import type { Entry } from '../../core/conversation/entries';
import { forbidsWriting } from '../../core/conversation/read-entry';
import { isOutOfSpace } from '../../core/file-error';
import { excerpt, plural } from '../../core/text';
import { fillFromFiles, mayNameFiles, moveToFiles, removeFilesExcept } from '../../disk/attachment-files';
import {
  readRange,
  statOf,
  removeOrReport,
  unlessMissing,
  writeAtomically,
} from '../../disk/file-operations';
import { eraseInPlace } from '../erasing/erase-in-place';
import { entriesForHeader, type Header, headerLine, parseLine } from '../../disk/journal-format';
import { edgeBytesOf, linesOf, NEWLINE, PIECE_BYTES } from '../../disk/journal-lines';
import { stringSharer } from './shared-strings';
import { FILES, JOURNAL, nameOf } from '../../disk/layout';

const LONGEST_HEADER = 4096;

/** How far the file has been read, and what was found on the way. */
interface Progress {
  offset: number;
  /** The first and the last bytes before `offset`. If they change, this is no longer the same file. */
  edgeBytes: Buffer;
  status: 'usable' | 'cleared' | 'newer-format';
  hasHeader: boolean;
  damagedLines: number;
  lostAttachments: string[];
}

export interface Reading {
  /** The file is read from its start: for the first time, or because it was replaced, cut or deleted. */
  onRestart: () => void;
  onEntry: (entry: Entry) => void;
  /** Nobody is writing, so a last line without its line break is as whole as it will get. */
  isWritingOver: boolean;
  /** Images that are kept in files are not read, and come without their data. */
  textOnly?: boolean;
}

export class Journal {
  readonly name: string;
  /** There are bytes after the last line break: a write under way, or one that was cut short. */
  hasPartialLine = false;
  readonly path: string;
  readonly filesFolder: string;
  private progress?: Progress;

  /** When only the file's name is known, that serves as `id` until the header gives the real one. */
  constructor(
    folder: string,
    public id: string,
  ) {
    this.name = nameOf(id);
    this.path = join(folder, this.name + JOURNAL);
    this.filesFolder = join(folder, this.name + FILES);
  }

  get size(): number {
    return this.progress?.offset ?? 0;
  }

  get status(): Progress['status'] {
    return this.progress?.status ?? 'usable';
  }

  get isDamaged(): boolean {
    return (this.progress?.damagedLines ?? 0) > 0;
  }

  get problems(): string[] {
    if (!this.progress || this.status !== 'usable') return [];
    const { offset, hasHeader, damagedLines, lostAttachments } = this.progress;
    const problems = [...new Set(lostAttachments)].map(
      (name) => `The attachment "${excerpt(name, 80)}" is missing or damaged, and is no longer sent.`,
    );
    if (damagedLines > 0) {
      const lines = plural(damagedLines, 'line');
      problems.push(`${lines} of this conversation could not be read. The bytes are kept in ${this.path}.`);
    } else if (offset > 0 && !hasHeader) {
      problems.push("The start of this conversation's file is missing. The rest was read.");
    }
    return problems;
  }

  /** Reports what the file has gained. After a failure, the next call reads from the start. */
  async read({ onRestart, onEntry, isWritingOver, textOnly }: Reading): Promise<void> {
    const file = await unlessMissing(open(this.path, 'r'));
    try {
      const size = file ? (await file.stat()).size : 0;
      let progress = this.progress;
      if (!progress || !(await isSameFile(file, size, progress))) {
        progress = newProgress();
        onRestart();
      }
      if (file && size > progress.offset) {
        const share = stringSharer();
        for await (const lines of linesOf(file, progress.offset, size, isWritingOver)) {
          for (const line of lines) {
            if (progress.status === 'cleared') break;
            progress.offset += line.length;
            for (const entry of this.takeLine(line, progress)) {
              if (forbidsWriting(entry)) progress.status = 'newer-format';
              share(entry);
              onEntry(
                mayNameFiles(entry)
                  ? await fillFromFiles(this.filesFolder, entry, progress.lostAttachments, textOnly)
                  : entry,
              );
            }
          }
        }
        progress.edgeBytes = await edgeBytesOf(file, progress.offset);
      }
      this.hasPartialLine = progress.status === 'usable' && size > progress.offset;
      this.progress = progress;
    } catch (error) {
      this.progress = undefined;
      throw error;
    } finally {
      await file?.close().catch(() => undefined);
    }
  }

  /** The header alone, without reading the conversation. */
  async readHeader(): Promise<Header | undefined> {
    const file = await unlessMissing(open(this.path, 'r'));
    if (!file) return undefined;
    const start = await readRange(file, 0, LONGEST_HEADER).finally(() => file.close());
    const line = parseLine(start.subarray(0, start.indexOf(NEWLINE) + 1));
    return line.kind === 'header' ? line.header : undefined;
  }

  async presence(): Promise<'present' | 'cleared' | 'absent'> {
    if (!(await statOf(this.path))) return 'absent';
    return (await this.readHeader())?.cleared ? 'cleared' : 'present';
  }

  /** Follows a `read` under the same lock. The entries are on the disk when it resolves. */
  async append(entries: readonly Entry[]): Promise<void> {
    const { progress } = this;
    if (!progress?.offset) return this.replace(entries, new Set());
    const file = await open(this.path, constants.O_RDWR | constants.O_APPEND);
    try {
      const lineBreak = progress.edgeBytes.at(-1) === NEWLINE ? '' : '\n';
      for await (const piece of this.piecesOf(lineBreak, entries, new Set())) await file.writeFile(piece);
      await file.datasync();
      await markEnd(file, progress);
    } catch (error) {
      // Half a line would be reported as damage, though its entry is written again later.
      // By path, since Windows does not let a handle that appends shorten its file.
      await truncate(this.path, progress.offset).catch(() => undefined);
      throw error;
    } finally {
      await file.close();
    }
  }

  /**
   * Leaves nothing but these entries. Damaged lines go too: nobody can tell whose text they hold.
   * Rejects only if the journal is unchanged. Gives what `removeOrReport` says of the attachments' files.
   */
  async eraseAllBut(entries: readonly Entry[]): Promise<string[]> {
    let used = new Set<string>();
    try {
      await this.replace(entries, used, Date.now());
    } catch (error) {
      const usedInPlace = isOutOfSpace(error) && (await eraseInPlace(this.path, this.id, entries));
      if (!usedInPlace) throw error;
      used = usedInPlace;
      this.progress = undefined;
    }
    return removeOrReport(this.filesFolder, () => removeFilesExcept(this.filesFolder, used));
  }

  private takeLine(bytes: Buffer, progress: Progress): Entry[] {
    const line = parseLine(bytes);
    switch (line.kind) {
      case 'header': {
        const { id, cleared } = line.header;
        progress.hasHeader ||= progress.offset === bytes.length;
        if (cleared) progress.status = 'cleared';
        if (id !== undefined && nameOf(id) === this.name) this.id = id;
        return entriesForHeader(line.header);
      }
      case 'entries':
        if (line.damaged) progress.damagedLines++;
        return line.entries;
    }
  }

  private async replace(entries: readonly Entry[], used: Set<string>, erasedAt?: number): Promise<void> {
    const header = headerLine({ generation: randomUUID(), erasedAt, id: this.id });
    await writeAtomically(this.path, this.piecesOf(header, entries, used));
    const progress = { ...newProgress(), hasHeader: true };
    if (entries.some(forbidsWriting)) progress.status = 'newer-format';
    try {
      const file = await open(this.path, 'r');
      await markEnd(file, progress).finally(() => file.close());
      this.progress = progress;
    } catch {
      // The new file is in place, so this is no failure. It is read from its start next time.
      this.progress = undefined;
    }
  }

  private async *piecesOf(lead: string, entries: readonly Entry[], used: Set<string>): AsyncIterable<string> {
    let piece = lead;
    for (const entry of entries) {
      piece += `${await moveToFiles(this.filesFolder, entry, used)}\n`;
      if (piece.length < PIECE_BYTES) continue;
      yield piece;
      piece = '';
    }
    yield piece;
  }
}

function newProgress(): Progress {
  const edgeBytes = Buffer.alloc(0);
  return {
    offset: 0,
    edgeBytes,
    status: 'usable',
    hasHeader: false,
    damagedLines: 0,
    lostAttachments: [],
  };
}

async function markEnd(file: FileHandle, progress: Progress): Promise<void> {
  const { size } = await file.stat();
  progress.edgeBytes = await edgeBytesOf(file, size);
  progress.offset = size;
}

async function isSameFile(file: FileHandle | undefined, size: number, progress: Progress): Promise<boolean> {
  if (progress.offset === 0) return true;
  if (!file || size < progress.offset) return false;
  return progress.edgeBytes.equals(await edgeBytesOf(file, progress.offset));
}
