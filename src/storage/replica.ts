/** This window's copy of one conversation, kept in step with its journal. */
import { randomUUID } from 'node:crypto';
import { Conversation } from '../core/conversation/conversation';
import type { Entry } from '../core/conversation/entries';
import { eraseMessages, withoutSpentFragments } from '../core/conversation/erase';
import { causeOfFileError } from '../core/file-error';
import { Journal } from './journal';
import { isEntry } from './journal-format';
import { Lock, LockBusy } from './lock';
import { serial } from './serial';

export const NEWER_FORMAT = 'it was saved by a newer version of Cairn';
const OLDER_PART_LOST =
  "This conversation's file is gone. Its newest part came back from the editor's own storage, " +
  'but older or very large parts are missing.';

/** What workspaceState held of the conversation at start-up. Its entries are not checked yet. */
export interface Remembered {
  saved: unknown[];
  partial: boolean;
  unsaved: unknown[];
}

/** Fragments are shown, but are not worth a write of workspaceState. */
export type Change = 'fragments' | 'lasting';

export class Replica {
  conversation: Conversation;
  /** The last entries of the conversation, which the journal lacks. */
  unsaved: Entry[];
  /** Why the journal could not be read or written at the last try. */
  fault?: string;
  memoryOnly = false;
  readonly journal: Journal;
  readonly inTurn = serial();

  private readonly writeLock: Lock;
  private readonly holdLock: Lock;
  private isCleared = false;
  private isPartOnly: boolean;
  private lostOlderPart = false;

  constructor(
    folder: string,
    id: string,
    remembered: Remembered | undefined,
    private readonly events: {
      onChange: (change: Change) => void;
      onWritten: (created: boolean) => Promise<void>;
    },
  ) {
    this.journal = new Journal(folder, id);
    this.writeLock = new Lock(folder, this.journal.name, 'write');
    this.holdLock = new Lock(folder, this.journal.name, 'hold');
    this.unsaved = remembered?.unsaved.filter(isEntry) ?? [];
    this.conversation = new Conversation([...(remembered?.saved.filter(isEntry) ?? []), ...this.unsaved]);
    this.isPartOnly = remembered?.partial ?? false;
  }

  get status(): Journal['status'] {
    return this.isCleared ? 'cleared' : this.journal.status;
  }

  /** Nothing is known of it, in memory or on the disk. */
  get isNew(): boolean {
    return this.status === 'usable' && this.journal.size === 0 && this.conversation.entries.length === 0;
  }

  get problems(): string[] {
    const problems = this.journal.problems;
    if (this.status !== 'usable') return problems;
    if (this.lostOlderPart) problems.push(OLDER_PART_LOST);
    if (this.fault && this.unsaved.length === 0) {
      problems.push(`This conversation's file could not be read: ${this.fault}.`);
    }
    return problems;
  }

  /** Takes in what the journal has gained, then saves what is unsaved and `entries`. Never rejects. */
  sync(entries: readonly Entry[] = [], persist = (): boolean => true): Promise<void> {
    return this.change(async () => {
      // The last fault stands until this try has ended, or the notice of it would come and go.
      let fault: string | undefined;
      try {
        await this.takeIn(false);
        if (entries.length > 0 && this.isNew && !persist()) this.memoryOnly = true;
        const hasWork = entries.length > 0 || this.unsaved.length > 0 || this.journal.hasLooseEnd;
        if (hasWork && this.usesJournal) await this.writeLock.during(() => this.save(entries));
      } catch (error) {
        if (entries.length > 0 && this.isNew && !persist()) this.memoryOnly = true;
        // On a read-only disk nobody is writing, so a loose end can be judged without the lock.
        const isSettled = this.journal.hasLooseEnd && !(error instanceof LockBusy);
        if (isSettled) await this.takeIn(true).catch(() => undefined);
        if (!isSettled || entries.length > 0 || this.unsaved.length > 0) fault = causeOfFileError(error);
      }
      this.fault = fault;
      this.keepInMemory(entries);
    });
  }

  /** `brief` takes the place of the handoff's text. */
  erase(messageIds: readonly string[], brief?: string): Promise<void> {
    return this.rewrite(async () => {
      if (this.status === 'cleared' || this.isNew) return;
      const kept = eraseMessages(this.conversation, messageIds, { id: randomUUID(), at: Date.now() }).map(
        (entry) => (entry.type === 'handoff' ? { ...entry, text: brief ?? entry.text } : entry),
      );
      if (!this.memoryOnly) await this.journal.eraseAllBut(kept);
      this.conversation = new Conversation(kept);
      this.unsaved = [];
    });
  }

  /** Gives what the conversation held. */
  clear(): Promise<Entry[]> {
    return this.rewrite(async () => {
      const { entries } = this.conversation;
      if (!this.memoryOnly) await this.journal.leaveTombstone();
      this.isCleared = true;
      this.startAgain(new Conversation());
      return withoutSpentFragments(entries);
    });
  }

  hold(persist: () => boolean): Promise<(() => Promise<void>) | undefined> {
    const nothingToRelease = (): Promise<void> => Promise.resolve();
    return this.inTurn(async () => {
      if (!this.usesJournal || (this.isNew && !persist())) return nothingToRelease;
      try {
        if (await this.holdLock.isTakenElsewhere()) return undefined;
        // Under the write lock, so that two windows that ask at once do not both step back.
        return await this.writeLock.during(() => this.holdLock.tryTake());
      } catch {
        return (await this.holdLock.isTakenElsewhere().catch(() => false)) ? undefined : nothingToRelease;
      }
    });
  }

  isHeldElsewhere(): Promise<boolean> {
    return this.inTurn(() => this.holdLock.isTakenElsewhere().catch(() => false));
  }

  private get usesJournal(): boolean {
    return this.status === 'usable' && !this.memoryOnly;
  }

  /** Runs `task` in turn, and reports if anything that can be seen has changed. */
  private change<T>(task: () => Promise<T>): Promise<T> {
    const look = (): unknown[] => [this.conversation, this.status, this.fault, this.problems.join()];
    return this.inTurn(async () => {
      const before = look();
      const known = this.conversation.entries.length;
      try {
        return await task();
      } finally {
        const gained = this.conversation.entries.slice(known);
        const isAltered = look().some((now, at) => now !== before[at]);
        if (isAltered || gained.some(({ type }) => type !== 'fragment')) this.events.onChange('lasting');
        else if (gained.length > 0) this.events.onChange('fragments');
      }
    });
  }

  private rewrite<T>(task: () => Promise<T>): Promise<T> {
    return this.change(async () => {
      if (this.memoryOnly) return task();
      // A long journal is loaded before the lock is taken.
      await this.takeIn(false);
      return this.writeLock.during(async () => {
        await this.takeIn(true);
        if (this.status === 'newer-format') throw new Error(NEWER_FORMAT);
        return task();
      });
    });
  }

  private async save(entries: readonly Entry[]): Promise<void> {
    await this.takeIn(true);
    const due = [...this.unsaved, ...entries.filter((entry) => this.lacks(entry))];
    if (due.length === 0 || !this.usesJournal) return;
    const created = this.journal.size === 0;
    await this.journal.append(due);
    this.unsaved = [];
    for (const entry of due) this.conversation.add(entry);
    await this.events.onWritten(created);
  }

  /** Adds those of the entries that did not reach the journal. */
  private keepInMemory(entries: readonly Entry[]): void {
    if (this.status !== 'usable') return;
    for (const entry of entries) {
      if (!this.lacks(entry)) continue;
      this.conversation.add(entry);
      if (!this.memoryOnly) this.unsaved.push(entry);
    }
  }

  private lacks(entry: Entry): boolean {
    const { erasedIds } = this.conversation;
    const isErased = erasedIds.has(entry.id) || ('message' in entry && erasedIds.has(entry.message));
    return !isErased && !this.conversation.entry(entry.id);
  }

  private async takeIn(settled: boolean): Promise<void> {
    if (this.memoryOnly) return;
    let reread: Conversation | undefined;
    const gained: Entry[] = [];
    await this.journal.read({
      settled,
      onRestart: () => (reread = new Conversation()),
      onEntry: (entry) => (reread ? reread.add(entry) : gained.push(entry)),
    });
    if (this.journal.status === 'cleared') this.isCleared = true;
    if (this.status !== 'usable') {
      if (this.conversation.entries.length > 0) this.startAgain(new Conversation());
    } else if (reread) {
      if (this.isPartOnly && reread.entries.length === 0) this.lostOlderPart = true;
      this.isPartOnly = false;
      this.startAgain(reread, this.entriesBeyond(reread));
    } else if (gained.length > 0 && this.unsaved.length > 0) {
      const unsaved = new Set(this.unsaved);
      const saved = this.conversation.entries.filter((entry) => !unsaved.has(entry));
      this.startAgain(new Conversation([...saved, ...gained]), this.unsaved);
    } else {
      for (const entry of gained) this.conversation.add(entry);
    }
  }

  /**
   * What is unsaved, and what a deleted or shortened journal has lost from its end. An entry lost from the
   * middle stays lost: appended out of its place, a message would be sent a second time.
   */
  private entriesBeyond(journalled: Conversation): Entry[] {
    const { entries } = this.conversation;
    const lastShared = entries.findLastIndex((entry) => journalled.entry(entry.id));
    const unsaved = new Set(this.unsaved);
    return entries.filter((entry, at) => at > lastShared || unsaved.has(entry));
  }

  private startAgain(journalled: Conversation, beyond: readonly Entry[] = []): void {
    this.conversation = journalled;
    this.unsaved = [];
    this.keepInMemory(beyond);
  }
}
