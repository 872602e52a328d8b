/** The conversation that this window has open, with all that is going on in it. */
import type { Conversation } from '../../core/conversation/conversation';
import { hasEnded } from '../../core/conversation/exchange';
import { Adviser } from './adviser';
import { Composer } from './composer';
import { Handoff } from '../handoff/handoff';
import type { OpenConversation } from '../ports/store';
import { Recorder } from './recorder';
import { ReplyQueue } from '../reply/reply-queue';
import type { Services } from '../services';

const CHANGES_GROUNDS = ['reply-end', 'pin', 'leave-out', 'erased', 'trim', 'project'];

export class Session {
  readonly recorder: Recorder;
  readonly composer: Composer;
  readonly queue: ReplyQueue;
  readonly handoff: Handoff;
  readonly adviser: Adviser;
  /** Whether another window runs the reply that has not ended. Presumed until it has been checked. */
  isRunningElsewhere = true;

  private lastAlert: { reason: string; after: string } | undefined;
  private isClosed = false;
  private checks = 0;
  private erasedCount: number;

  private constructor(
    private readonly services: Services,
    readonly stored: OpenConversation,
  ) {
    this.recorder = new Recorder(stored, services.system);
    this.composer = new Composer(services, stored.id, () => this.isMemoryOnly);
    this.queue = new ReplyQueue(services, this.recorder, () => this.handoff.isOpen);
    this.handoff = new Handoff(services, this.recorder, this.composer, this.queue);
    this.adviser = new Adviser(services, this.recorder);
    this.erasedCount = stored.conversation.erasedIds.size;
  }

  static async open(services: Services, id: string): Promise<Session> {
    const persist = (): boolean => services.editor.settings()['history.persist'];
    const opened: { session?: Session } = {};
    const onChange = (): void => {
      opened.session?.dropBriefAfterErasure();
      void opened.session?.checkReplyLock();
      services.changed();
    };
    opened.session = new Session(services, await services.store.open(id, { persist, onChange }));
    await opened.session.checkReplyLock();
    return opened.session;
  }

  get id(): string {
    return this.stored.id;
  }

  get conversation(): Conversation {
    return this.stored.conversation;
  }

  get isMemoryOnly(): boolean {
    return this.stored.saving.kind === 'memory-only';
  }

  /** The last reply has no end, and no window is working on it. */
  get isInterrupted(): boolean {
    const last = this.conversation.exchanges.at(-1);
    return !!last && !hasEnded(last) && !this.queue.isBusy && !this.isRunningElsewhere;
  }

  /** Nothing streams, waits or is being handed off: the moment for advice. */
  get isAtRest(): boolean {
    const isWaiting = this.conversation.queue.length > 0 || this.handoff.isOpen;
    return !this.isClosed && !this.queue.isBusy && !this.isRunningElsewhere && !isWaiting;
  }

  /** Why the last thing that the user tried was turned down. It gives way when its grounds may have changed. */
  get alertText(): string | undefined {
    const { reason, after } = this.lastAlert ?? {};
    return reason !== undefined && after === this.grounds ? reason : undefined;
  }

  showAlert(reason: string | undefined): void {
    this.lastAlert = reason === undefined ? undefined : { reason, after: this.grounds };
    this.services.changed();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.handoff.interrupt();
    await this.queue.stop();
    await this.stored.close();
  }

  private get grounds(): string {
    const change = this.conversation.entries.findLast(({ type }) => CHANGES_GROUNDS.includes(type));
    return JSON.stringify([change?.id, this.services.editor.settings()]);
  }

  /** A drafted brief may quote what was erased, here or in another window. */
  private dropBriefAfterErasure(): void {
    const { size } = this.conversation.erasedIds;
    if (size > this.erasedCount && this.handoff.isOpen) {
      // What waits was meant for the new conversation.
      void this.queue.stop();
      this.handoff.cancel();
    }
    this.erasedCount = size;
  }

  private async checkReplyLock(): Promise<void> {
    const check = ++this.checks;
    const last = this.conversation.exchanges.at(-1);
    const isOpenEnded = !!last && (!hasEnded(last) || last.rounds.at(-1)?.end?.outcome.kind === 'failed');
    this.isRunningElsewhere = isOpenEnded && !this.queue.run;
    if (!this.isRunningElsewhere) return;
    const isLocked = await this.stored.isLockedElsewhere();
    if (check !== this.checks) return;
    this.isRunningElsewhere = isLocked;
    this.services.changed();
  }
}
