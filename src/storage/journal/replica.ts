/** This window's copy of one conversation, kept in step with its journal. */
import { randomUUID } from 'node:crypto';
import type { ClearedConversation } from '../../chat/ports/store';
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { eraseMessages, withoutBriefLines, withoutSpentFragments } from '../../core/conversation/erase';
import { causeOfFileError } from '../../core/file-error';
import { entriesFromState } from '../state-cache/state-entries';
import { Journal } from './journal';
import { Lock, LockBusy } from './lock';
import { serial } from '../../core/serial';
import { leaveTombstone, removeClearedFiles, removeTombstone } from '../erasing/tombstone';

export const NEWER_FORMAT = 'it was saved by a newer version of Cairn';
const PARTLY_READ =
  'Parts of this conversation are not shown or sent: a newer Cairn wrote them, or they are damaged. They are kept.';
const OLDER_PART_LOST =
  "This conversation's file is gone. Its newest part came back from the editor's own storage, " +
  'but older or very large parts are missing.';

/** What workspaceState held of the conversation at start-up. Its entries are not checked yet. */
export interface CachedConversation {
  saved: unknown[];
  partial: boolean;
  unsaved: unknown[];
}

/** What happens in mid-reply is shown, but is not worth a write of workspaceState. */
export type Change = 'mid-reply' | 'lasting';

export class Replica {
  conversation: Conversation;
  /** The last entries of the conversation, which the journal lacks. */
  unsaved: Entry[];
  /** The entries after those, which came while saving was off. They are written nowhere until `saveMemoryOnly`. */
  memoryOnlyEntries: Entry[] = [];
  /** Why the journal could not be read or written at the last try. */
  fault?: string;
  readonly journal: Journal;
  readonly exclusively = serial();

  private readonly writeLock: Lock;
  private readonly replyLock: Lock;
  private readonly memoryOnlyIds = new Set<string>();
  private isCleared = false;
  private isPartOnly: boolean;
  private lostOlderPart = false;

  constructor(
    folder: string,
    id: string,
    fromState: CachedConversation | undefined,
    private readonly events: {
      onChange: (change: Change) => void;
      onWritten: (created: boolean) => Promise<void>;
    },
  ) {
    this.journal = new Journal(folder, id);
    this.writeLock = new Lock(folder, this.journal.name, 'write');
    this.replyLock = new Lock(folder, this.journal.name, 'hold');
    this.unsaved = entriesFromState(fromState?.unsaved ?? []);
    this.conversation = new Conversation([...entriesFromState(fromState?.saved ?? []), ...this.unsaved]);
    this.isPartOnly = fromState?.partial ?? false;
  }

  get status(): Journal['status'] {
    if (this.isCleared) return 'cleared';
    return this.conversation.essential ? 'newer-format' : this.journal.status;
  }

  /** Once an entry is memory-only, so are all after it: a journal must have no gap. */
  get memoryOnly(): boolean {
    return this.memoryOnlyEntries.length > 0;
  }

  /** Nothing is known of it, in memory or on the disk. */
  get isNew(): boolean {
    return this.status === 'usable' && this.journal.size === 0 && this.conversation.entries.length === 0;
  }

  get problems(): string[] {
    const problems = this.journal.problems;
    if (this.status !== 'usable') return problems;
    if (this.conversation.unknownEntries > 0) problems.push(PARTLY_READ);
    if (this.lostOlderPart) problems.push(OLDER_PART_LOST);
    if (this.fault && this.unsaved.length === 0) {
      problems.push(`This conversation's file could not be read: ${this.fault}.`);
    }
    return problems;
  }

  /** Takes in what the journal has gained, then saves what is unsaved and `entries`. Never rejects. */
  sync(entries: readonly Entry[] = [], persist = (): boolean => true): Promise<void> {
    return this.change(async () => {
      if (this.status !== 'usable') return this.catchUp([]);
      const isMemoryOnly = this.memoryOnly || !persist();
      if (isMemoryOnly) for (const entry of entries) if (this.lacks(entry)) this.memoryOnlyIds.add(entry.id);
      await this.catchUp(isMemoryOnly ? [] : entries);
      if (this.conversation.essential === undefined) this.keepInMemory(entries);
    });
  }

  /** Takes in what the journal has gained, and rejects if it cannot be read. */
  load(): Promise<void> {
    return this.change(() => this.readNewEntries(false));
  }

  saveMemoryOnly(): Promise<void> {
    return this.change(() => {
      this.unsaved = [...this.unsaved, ...this.memoryOnlyEntries];
      this.memoryOnlyEntries = [];
      this.memoryOnlyIds.clear();
      return this.catchUp([]);
    });
  }

  /**
   * `brief` takes the place of the handoff's text. Rejects only if nothing was erased, and gives sentences
   * on what could not be removed afterwards.
   */
  erase(messageIds: readonly string[], briefLines: readonly string[] = []): Promise<string[]> {
    return this.rewrite(async (hasFile) => {
      if (this.status === 'cleared' || this.isNew) return [];
      if (this.status === 'newer-format') throw new Error(NEWER_FORMAT);
      const stamp = { id: randomUUID(), at: Date.now() };
      const kept = withoutBriefLines(eraseMessages(this.conversation, messageIds, stamp), briefLines);
      if (!hasFile) {
        if (this.memoryOnly) this.memoryOnlyIds.add(stamp.id);
        this.startAgain(new Conversation(), kept);
        return removeClearedFiles(this.journal);
      }
      const onlyHere = new Set([...this.unsaved, ...this.memoryOnlyEntries].map(({ id }) => id));
      const saved = kept.filter(({ id }) => !onlyHere.has(id));
      const leftovers = await this.journal.eraseAllBut(saved);
      this.startAgain(new Conversation(saved), kept);
      return leftovers;
    });
  }

  /** Like `erase`, for the whole conversation. Also gives what it held. */
  clear(): Promise<Pick<ClearedConversation, 'entries' | 'withheld'> & { leftovers: string[] }> {
    return this.rewrite(async (hasFile) => {
      const entries = withoutSpentFragments(this.conversation.entries);
      const withheld = entries.filter(({ id }) => this.memoryOnlyIds.has(id)).length;
      if (hasFile) await leaveTombstone(this.journal);
      else if (this.status !== 'cleared' && !this.memoryOnly) {
        // Only for the sake of a window that remembers it, so a disk that refuses is no failure.
        await this.writeLock.during(() => leaveTombstone(this.journal)).catch(() => undefined);
      }
      this.isCleared = true;
      this.startAgain(new Conversation());
      return { entries, withheld, leftovers: await removeClearedFiles(this.journal) };
    });
  }

  /** Takes the tombstone away, so that the conversation can come back under its own id. */
  revive(): Promise<void> {
    return this.change(async () => {
      await this.readNewEntries(false);
      if (this.journal.status === 'cleared')
        await this.writeLock.duringEvenIfFull(() => removeTombstone(this.journal));
      this.isCleared = false;
      await this.readNewEntries(false);
    });
  }

  lockForReply(persist: () => boolean): Promise<(() => Promise<void>) | undefined> {
    const nothingToRelease = (): Promise<void> => Promise.resolve();
    return this.exclusively(async () => {
      // The reply could not be recorded, so its message would be sent again and again.
      if (this.status === 'newer-format') throw new Error(`This conversation is read-only: ${NEWER_FORMAT}.`);
      if (this.status === 'cleared' || this.memoryOnly || !persist()) return nothingToRelease;
      try {
        if (await this.replyLock.isTakenElsewhere()) return undefined;
        // Under the write lock, so that two windows that ask at once do not both step back.
        return await this.writeLock.during(() => this.replyLock.tryTake());
      } catch {
        return (await this.replyLock.isTakenElsewhere().catch(() => false)) ? undefined : nothingToRelease;
      }
    });
  }

  isLockedElsewhere(): Promise<boolean> {
    return this.exclusively(() => this.replyLock.isTakenElsewhere().catch(() => false));
  }

  /** A read-only conversation that was imported must still reach its journal. */
  private get isJournalWritable(): boolean {
    return !this.isCleared && this.journal.status === 'usable';
  }

  private async catchUp(entries: readonly Entry[]): Promise<void> {
    // The last fault stands until this try has ended, or the notice of it would come and go.
    let fault: string | undefined;
    try {
      await this.readNewEntries(false);
      const hasWork = entries.length > 0 || this.unsaved.length > 0 || this.journal.hasPartialLine;
      if (hasWork && this.isJournalWritable) await this.writeLock.during(() => this.save(entries));
    } catch (error) {
      // On a read-only disk nobody is writing, so a partial line can be judged without the lock.
      const isWritingOver = this.journal.hasPartialLine && !(error instanceof LockBusy);
      if (isWritingOver) await this.readNewEntries(true).catch(() => undefined);
      if (!isWritingOver || entries.length > 0 || this.unsaved.length > 0) fault = causeOfFileError(error);
    }
    this.fault = fault;
  }

  /** Runs `task` in turn, and reports if anything that can be seen has changed. */
  private change<T>(task: () => Promise<T>): Promise<T> {
    const snapshot = (): unknown[] => [
      this.conversation,
      this.status,
      this.fault,
      this.memoryOnly,
      this.problems.join(),
    ];
    return this.exclusively(async () => {
      const before = snapshot();
      const known = this.conversation.entries.length;
      try {
        return await task();
      } finally {
        const gained = this.conversation.entries.slice(known);
        const isAltered = snapshot().some((now, at) => now !== before[at]);
        const isLasting = (entry: Entry): boolean =>
          this.unsaved.length > 0 ? entry.type !== 'fragment' : !isMidReply(entry);
        if (isAltered || gained.some(isLasting)) this.events.onChange('lasting');
        else if (gained.length > 0) this.events.onChange('mid-reply');
      }
    });
  }

  /** `hasFile`: a journal holds some of the conversation, and `task` runs under its lock. */
  private rewrite<T>(task: (hasFile: boolean) => Promise<T>): Promise<T> {
    return this.change(async () => {
      // A long journal is loaded before the lock is taken.
      await this.readNewEntries(false);
      const isAbsent = this.journal.size === 0 && !this.journal.hasPartialLine;
      if (isAbsent || this.journal.status === 'cleared') return task(false);
      return this.writeLock.duringEvenIfFull(async () => {
        await this.readNewEntries(true);
        return task(true);
      });
    });
  }

  private async save(entries: readonly Entry[]): Promise<void> {
    await this.readNewEntries(true);
    const due = [...this.unsaved, ...entries.filter((entry) => this.lacks(entry))];
    if (due.length === 0 || !this.isJournalWritable) return;
    const created = this.journal.size === 0;
    await this.journal.append(due);
    this.unsaved = [];
    for (const entry of due) this.conversation.add(entry);
    await this.events.onWritten(created);
  }

  /** Adds those of the entries that did not reach the journal. */
  private keepInMemory(entries: readonly Entry[]): void {
    if (this.status === 'cleared') return;
    for (const entry of entries) {
      if (!this.lacks(entry)) continue;
      this.conversation.add(entry);
      (this.memoryOnlyIds.has(entry.id) ? this.memoryOnlyEntries : this.unsaved).push(entry);
    }
  }

  private lacks(entry: Entry): boolean {
    const { erasedIds } = this.conversation;
    const isErased = erasedIds.has(entry.id) || ('message' in entry && erasedIds.has(entry.message));
    return !isErased && !this.conversation.entry(entry.id);
  }

  private async readNewEntries(isWritingOver: boolean): Promise<void> {
    let reread: Conversation | undefined;
    const gained: Entry[] = [];
    await this.journal.read({
      isWritingOver,
      onRestart: () => (reread = new Conversation()),
      onEntry: (entry) => (reread ? reread.add(entry) : gained.push(entry)),
    });
    if (this.journal.status === 'cleared') this.isCleared = true;
    // Another window has brought it back.
    else if (this.journal.size > 0) this.isCleared = false;
    if (this.status === 'cleared') {
      if (this.conversation.entries.length > 0) this.startAgain(new Conversation());
    } else if (reread) {
      if (this.isPartOnly && reread.entries.length === 0) this.lostOlderPart = true;
      this.isPartOnly = false;
      this.startAgain(reread, this.entriesBeyond(reread));
    } else if (gained.length > 0 && (this.unsaved.length > 0 || this.memoryOnly)) {
      const onlyHere = new Set([...this.unsaved, ...this.memoryOnlyEntries]);
      const saved = this.conversation.entries.filter((entry) => !onlyHere.has(entry));
      this.startAgain(new Conversation([...saved, ...gained]), [...onlyHere]);
    } else {
      for (const entry of gained) this.conversation.add(entry);
    }
  }

  /**
   * What is unsaved, and what a deleted or shortened journal has lost from its end. An entry lost from the
   * middle stays lost: appended out of its place, a message would be sent a second time. Nor does anything
   * come back from before an import, which may have put an older export in a cleared conversation's place.
   */
  private entriesBeyond(journalled: Conversation): Entry[] {
    const { entries } = this.conversation;
    const lastShared = entries.findLastIndex((entry) => journalled.entry(entry.id));
    const onlyHere = new Set([...this.unsaved, ...this.memoryOnlyEntries]);
    const arrivedAt = journalled.entries.findLast(({ type }) => type === 'arrived')?.at ?? 0;
    return entries.filter((entry, at) => (at > lastShared && entry.at >= arrivedAt) || onlyHere.has(entry));
  }

  private startAgain(journalled: Conversation, beyond: readonly Entry[] = []): void {
    this.conversation = journalled;
    this.unsaved = [];
    this.memoryOnlyEntries = [];
    this.keepInMemory(beyond);
  }
}

function isMidReply(entry: Entry): boolean {
  if (entry.type === 'reply-end')
    return (
      entry.outcome.kind === 'done' &&
      entry.outcome.stop === 'tool_use' &&
      entry.blocks.some(({ type }) => type === 'tool_use')
    );
  return entry.type === 'fragment' || entry.type === 'reply' || entry.type === 'tool-results';
}
