/** A conversation while a window shows it: its replica, watched for what other windows do. */
import type { OpenConversation, Saving } from '../../chat/ports/store';
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { watchFolder } from './folder-watch';
import type { Replica } from './replica';

export interface Surroundings {
  folder: string;
  /** Problems of the whole workspace. */
  problems: readonly string[];
  persist: () => boolean;
  isOutgrown: () => boolean;
  onChange: () => void;
  onOtherReplaced: () => void;
  onClose: () => void;
}

export class ShownConversation implements OpenConversation {
  private readonly stopWatching: () => void;
  private wasHeldElsewhere = false;
  private isClosed = false;

  constructor(
    readonly id: string,
    readonly replica: Replica,
    private readonly surroundings: Surroundings,
  ) {
    this.stopWatching = watchFolder(surroundings.folder, {
      name: replica.journal.name,
      needsPolling: () => this.wasHeldElsewhere || replica.fault !== undefined,
      check: () => this.check(),
      onOtherReplaced: surroundings.onOtherReplaced,
    });
  }

  get conversation(): Conversation {
    return this.replica.conversation;
  }

  get saving(): Saving {
    const { status, memoryOnly, unsaved, fault } = this.replica;
    if (status !== 'usable') return { kind: status };
    if (memoryOnly || !this.surroundings.persist()) return { kind: 'memory-only' };
    if (unsaved.length === 0 || fault === undefined) return { kind: 'saved' };
    return { kind: 'unsaved', cause: fault, outgrown: this.surroundings.isOutgrown() };
  }

  get problems(): readonly string[] {
    return [...this.replica.problems, ...this.surroundings.problems];
  }

  append(entries: Entry[]): Promise<void> {
    return this.replica.sync(entries, this.surroundings.persist);
  }

  refresh(): Promise<void> {
    return this.replica.sync();
  }

  async hold(): Promise<(() => Promise<void>) | undefined> {
    const release = await this.replica.hold(this.surroundings.persist);
    if (!release) this.wasHeldElsewhere = true;
    // In turn, so that the next holder finds all that was appended before the release.
    return release && (() => this.replica.inTurn(release));
  }

  async isHeldElsewhere(): Promise<boolean> {
    const isHeld = await this.replica.isHeldElsewhere();
    this.wasHeldElsewhere ||= isHeld;
    return isHeld;
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    this.stopWatching();
    await this.replica.inTurn(() => Promise.resolve());
    this.surroundings.onClose();
  }

  /** Tells the chat, outside the store's own work, so that a fault there cannot fail an append. */
  announceChange(): void {
    queueMicrotask(() => {
      if (!this.isClosed) this.surroundings.onChange();
    });
  }

  private async check(): Promise<void> {
    // In this order: when a hold is seen to have ended, its last entries are taken in before it is told.
    const isHeld = await this.replica.isHeldElsewhere();
    const hasChanged = isHeld !== this.wasHeldElsewhere;
    this.wasHeldElsewhere = isHeld;
    await this.replica.sync();
    if (hasChanged) this.announceChange();
  }
}
