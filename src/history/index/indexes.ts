/** The indexes of a workspace's conversations, each kept true to its journal. */
import { namesWithFiles, removeIndex, versionOfJournal } from '../../disk/layout';
import type { Journals } from '../journals';
import { buildIndex, type ConversationIndex } from './conversation-index';
import { readIndexFile, type VersionedIndex, writeIndexFile } from './index-file';
import { narrowed } from './narrowed';
import { Lexicon } from './segment';

const PROGRESS_STEP = 20;

export interface NamedIndex {
  name: string;
  index: ConversationIndex;
  /** If it was narrowed: the same index with other words, or nothing if its file has changed since. */
  withWords?: (prefixes: readonly string[]) => ConversationIndex | undefined;
}

export interface IndexingProgress {
  done: number;
  total: number;
}

export class Indexes {
  /** A cleared conversation has no index. */
  private readonly byName = new Map<string, VersionedIndex | { version: string; index?: undefined }>();
  private readonly behindOnDisk = new Set<string>();
  private toUpdate: string[] = [];
  private lexicon = new Lexicon();
  private built = 0;

  constructor(
    private readonly folder: string,
    private readonly journals: Journals,
    /** A guest saves no index. It reads the saved ones anew for each question, and so stays small. */
    private readonly isGuest: boolean,
  ) {}

  async names(): Promise<string[]> {
    const names = new Set([...(await namesWithFiles(this.folder)), ...this.journals.unsaved.keys()]);
    for (const name of this.byName.keys()) if (!names.has(name)) this.byName.delete(name);
    return [...names];
  }

  /** `unread` are those that could not be read in full. With `prefixes`, words that begin otherwise may be missing. */
  async of(
    names: string[],
    report: (progress: IndexingProgress) => Promise<void>,
    prefixes?: readonly string[],
  ): Promise<{ indexes: NamedIndex[]; unread: number }> {
    const indexes: NamedIndex[] = [];
    let [unread, reportAt] = [0, this.built + PROGRESS_STEP];
    for (const [done, name] of names.entries()) {
      const current = await this.current(name).catch(() => void unread++);
      if (current && prefixes && !this.byName.has(name)) indexes.push(this.narrow(name, current, prefixes));
      else if (current) indexes.push({ name, index: current.index });
      if (current?.isDamaged) unread++;
      if (this.built < reportAt) continue;
      reportAt = this.built + PROGRESS_STEP;
      await report({ done, total: names.length });
    }
    return { indexes, unread };
  }

  /** Brings them up to date, in memory and on the disk, for about that long. Gives whether it got through. */
  async update(milliseconds: number): Promise<boolean> {
    const deadline = performance.now() + milliseconds;
    if (this.toUpdate.length === 0) this.toUpdate = await this.names();
    for (let name; performance.now() < deadline && (name = this.toUpdate.pop());) {
      const current = await this.current(name).catch(() => undefined);
      if (this.behindOnDisk.delete(name) && current) await writeIndexFile(this.folder, name, current);
    }
    return this.toUpdate.length === 0;
  }

  private narrow(name: string, { version, index }: VersionedIndex, prefixes: readonly string[]): NamedIndex {
    const withWords: NamedIndex['withWords'] = (others) => {
      const saved = readIndexFile(this.folder, name);
      return saved?.version === version ? narrowed(saved.index, others) : undefined;
    };
    return { name, index: narrowed(index, prefixes), withWords };
  }

  private async current(name: string): Promise<VersionedIndex | undefined> {
    const unsaved = this.journals.unsaved.get(name);
    const version = [versionOfJournal(this.folder, name), unsaved?.length, unsaved?.at(-1)?.id]
      .join(' ')
      .trim();
    const kept = this.byName.get(name);
    const saved = kept && !this.isGuest ? undefined : readIndexFile(this.folder, name);
    if (this.isGuest && saved?.version === version) {
      this.byName.delete(name);
      return saved;
    }
    const known = kept ?? saved;
    const earlier = known?.index ? known : undefined;
    if (known) this.byName.set(name, known);
    if (known?.version === version) return earlier;

    this.behindOnDisk.delete(name);
    const read = await this.journals.read(name);
    if (!read) {
      this.byName.set(name, { version });
      this.journals.forget(name);
      if (!this.isGuest) await removeIndex(this.folder, name).catch(() => undefined);
      return undefined;
    }
    if (this.lexicon.isFull) this.lexicon = new Lexicon();
    const index = buildIndex(read.conversation, {
      lexicon: this.lexicon,
      linesOf: read.linesOf,
      earlier: earlier?.index,
    });
    const current = { version, index, isDamaged: read.isDamaged };
    this.byName.set(name, current);
    this.built++;
    if (this.isGuest) return current;
    // What is in no journal is in no index file. One that only grows is saved when nobody waits.
    if (!unsaved && earlier) this.behindOnDisk.add(name);
    else if (!unsaved) await writeIndexFile(this.folder, name, current);
    return current;
  }
}
