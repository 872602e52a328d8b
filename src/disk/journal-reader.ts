/** Reads one conversation's file, a piece at a time and only as far as it has grown. It takes no lock. */
import { type FileHandle, open } from 'node:fs/promises';
import { join } from 'node:path';
import type { Entry } from '../core/conversation/entries';
import { forbidsWriting } from '../core/conversation/read-entry';
import { excerpt, plural, type TextRange } from '../core/text';
import { fillFromFiles, mayNameFiles } from './attachment-files';
import { readRange, statOf, unlessMissing } from './file-operations';
import { entriesForHeader, type Header, parseLine } from './journal-format';
import { edgeBytesOf, linesOf, NEWLINE } from './journal-lines';
import { FILES, JOURNAL, nameOf } from './layout';
import { stringSharer } from './shared-strings';

const LONGEST_HEADER = 4096;

/** How far the file has been read, and what was found on the way. */
export interface ReadState {
  offset: number;
  /** The first and the last bytes before `offset`. If they change, this is no longer the same file. */
  edgeBytes: Buffer;
  status: 'usable' | 'cleared' | 'newer-format';
  hasHeader: boolean;
  damagedLines: number;
  lostAttachments: string[];
}

export interface ReadingOptions {
  /** The file is read from its start: for the first time, or because it was replaced, cut or deleted. */
  onRestart: () => void;
  /** `line` is where the entry stands in the file, in bytes. */
  onEntry: (entry: Entry, line: TextRange) => void;
  /** Nobody is writing, so a last line without its line break is as whole as it will get. */
  isWritingOver: boolean;
  /** Images that are kept in files are not read, and come without their data. */
  textOnly?: boolean;
}

export class JournalReader {
  readonly name: string;
  /** There are bytes after the last line break: a write under way, or one that was cut short. */
  hasPartialLine = false;
  readonly path: string;
  readonly filesFolder: string;
  protected progress?: ReadState;

  /** When only the file's name is known, that serves as `id` until the header gives the real one. */
  constructor(
    readonly folder: string,
    public id: string,
  ) {
    this.name = nameOf(id);
    this.path = join(folder, this.name + JOURNAL);
    this.filesFolder = join(folder, this.name + FILES);
  }

  get size(): number {
    return this.progress?.offset ?? 0;
  }

  get status(): ReadState['status'] {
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
  async read({ onRestart, onEntry, isWritingOver, textOnly }: ReadingOptions): Promise<void> {
    const file = await unlessMissing(open(this.path, 'r'));
    try {
      const size = file ? (await file.stat()).size : 0;
      let progress = this.progress;
      if (!progress || !(await isSameFile(file, size, progress))) {
        progress = unread();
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
                { start: progress.offset - line.length, end: progress.offset },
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

  private takeLine(bytes: Buffer, progress: ReadState): Entry[] {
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
}

export function unread(): ReadState {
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

async function isSameFile(file: FileHandle | undefined, size: number, progress: ReadState): Promise<boolean> {
  if (progress.offset === 0) return true;
  if (!file || size < progress.offset) return false;
  return progress.edgeBytes.equals(await edgeBytesOf(file, progress.offset));
}
