/** A conversation while a window shows it: its replica, watched for what other windows do. */
import type { OpenConversation, Saving } from '../../chat/ports/store';
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { watchFolder } from './folder-watch';
import type { Replica } from './replica';

export interface WatchOptions {
  folder: string;
  /** Problems of the whole workspace. */
  problems: readonly string[];
  persist: () => boolean;
  exceedsStateLimit: () => boolean;
  onChange: () => void;
  onOtherReplaced: () => void;
  onOtherGrown: () => void;
  onClose: () => void;
}

export class WatchedConversation implements OpenConversation {
  private readonly stopWatching: () => void;
  private wasLockedElsewhere = false;
  private isClosed = false;

  constructor(
    readonly id: string,
    readonly replica: Replica,
    private readonly options: WatchOptions,
  ) {
    this.stopWatching = watchFolder(options.folder, {
      name: replica.journal.name,
      needsPolling: () => this.wasLockedElsewhere || replica.fault !== undefined,
      check: () => this.check(),
      onOtherReplaced: options.onOtherReplaced,
      onOtherGrown: options.onOtherGrown,
    });
  }

  get conversation(): Conversation {
    return this.replica.conversation;
  }

  get saving(): Saving {
    const { status, memoryOnly, unsaved, fault } = this.replica;
    if (status !== 'usable') return { kind: status };
    if (memoryOnly || !this.options.persist()) return { kind: 'memory-only' };
    if (unsaved.length === 0 || fault === undefined) return { kind: 'saved' };
    return { kind: 'unsaved', cause: fault, exceedsStateLimit: this.options.exceedsStateLimit() };
  }

  get problems(): readonly string[] {
    return [...this.replica.problems, ...this.options.problems];
  }

  append(entries: Entry[]): Promise<void> {
    return this.replica.sync(entries, this.options.persist);
  }

  refresh(): Promise<void> {
    return this.replica.sync();
  }

  async lockForReply(): Promise<(() => Promise<void>) | undefined> {
    const release = await this.replica.lockForReply(this.options.persist);
    if (!release) this.wasLockedElsewhere = true;
    // In turn, so that the next holder finds all that was appended before the release.
    return release && (() => this.replica.exclusively(release));
  }

  async isLockedElsewhere(): Promise<boolean> {
    const isLocked = await this.replica.isLockedElsewhere();
    this.wasLockedElsewhere ||= isLocked;
    return isLocked;
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.stopWatching();
    await this.replica.exclusively(() => Promise.resolve());
    this.options.onClose();
  }

  /** Tells the chat, outside the store's own work, so that a fault there cannot fail an append. */
  announceChange(): void {
    queueMicrotask(() => {
      if (!this.isClosed) this.options.onChange();
    });
  }

  private async check(): Promise<void> {
    // In this order: when a hold is seen to have ended, its last entries are taken in before it is told.
    const isLocked = await this.replica.isLockedElsewhere();
    const hasChanged = isLocked !== this.wasLockedElsewhere;
    this.wasLockedElsewhere = isLocked;
    await this.replica.sync();
    if (hasChanged) this.announceChange();
  }
}
