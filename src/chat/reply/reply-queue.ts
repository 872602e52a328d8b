/** Sends a conversation's waiting messages one at a time, and only while the user wants it to. */
import type { EntryOf, Unstamped } from '../../core/conversation/entries';
import { isFinished, receivedBlocks } from '../../core/conversation/exchange';
import type { NewEntry, Recorder } from '../recording/recorder';
import { type ReplyNeeds, ReplyRun, type WINDOW_CLOSES } from './reply-run';

const LOCK_POLL_MS = 150;

/** `retry` goes on from the last round that worked; `again` sets the whole reply aside. */
interface Redo {
  how: 'retry' | 'again';
  message: string;
}

export class ReplyQueue {
  run: ReplyRun | undefined;
  waitsForOtherWindow = false;

  /** The messages that the user has asked this window to send. Any other waits for Resume, or for its own window. */
  private wanted = new Set<string>();
  private redo: Redo | undefined;
  private stopping = new AbortController();
  private draining: Promise<void> | undefined;

  constructor(
    private readonly needs: ReplyNeeds,
    private readonly recorder: Recorder,
    /** While a handoff is open, it is not known which conversation the messages belong to. */
    private readonly isBlocked: () => boolean,
  ) {}

  get isPaused(): boolean {
    return !this.redo && !this.recorder.conversation.queue.some(({ id }) => this.wanted.has(id));
  }

  get isBusy(): boolean {
    return this.draining !== undefined || this.sending !== undefined;
  }

  /** The waiting message that is on its way out, and so is shown as sent. */
  get sending(): EntryOf<'message'> | undefined {
    const [first] = this.recorder.conversation.queue;
    if (this.run) return first?.id === this.run.message ? first : undefined;
    return this.isPaused || this.isBlocked() || this.redo || this.waitsForOtherWindow ? undefined : first;
  }

  async send(message: Unstamped<EntryOf<'message'>>): Promise<void> {
    const id = this.needs.system.newId();
    this.wanted.add(id);
    await this.recorder.record({ ...message, id });
    this.drain();
  }

  resume(): void {
    this.wanted = new Set(this.recorder.conversation.queue.map(({ id }) => id));
    this.drain();
  }

  redoLast(how: Redo['how']): void {
    const last = this.recorder.conversation.exchanges.at(-1);
    if (!last || this.isBusy || this.isBlocked()) return;
    this.redo = { how, message: last.id };
    this.resume();
  }

  /** Resolves when the reply has ended and its end is recorded. */
  async stop(reason?: typeof WINDOW_CLOSES): Promise<void> {
    this.wanted.clear();
    this.redo = undefined;
    this.stopping.abort(reason);
    this.needs.changed();
    await this.idle();
  }

  /** Stops the reply to this message, if that is the one that runs. */
  async stopReplyTo(message: string): Promise<void> {
    if (this.run?.message === message) await this.stop();
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  /** Sends what is wanted. Call it when a block has ended. */
  drain(): void {
    if (this.hasWork) this.draining ??= this.work();
    this.needs.changed();
  }

  private get hasWork(): boolean {
    return !this.isPaused && !this.isBlocked();
  }

  private async work(): Promise<void> {
    try {
      do {
        this.stopping = new AbortController();
        await this.answerNext(this.stopping.signal);
      } while (this.hasWork);
    } catch (error) {
      this.wanted.clear();
      this.redo = undefined;
      this.needs.report(error);
    } finally {
      this.draining = undefined;
      this.needs.changed();
    }
  }

  private async answerNext(signal: AbortSignal): Promise<void> {
    const release = await this.lockForReply(signal);
    if (!release) return;
    try {
      await this.recorder.stored.refresh();
      // Stop, or another window, may have come first.
      if (signal.aborted || this.isPaused) return;
      const message = this.redo ? await this.prepare(this.redo) : this.recorder.conversation.queue[0]?.id;
      this.redo = undefined;
      if (!message) return;
      this.run = new ReplyRun(
        this.needs,
        this.recorder,
        message,
        signal,
        () => this.hasWork && !this.recorder.conversation.queue[0]?.alone,
      );
      const ending = await this.run.run();
      // After Stop, a new message may have started the queue again already.
      if (ending === 'failed' && !signal.aborted) this.wanted.clear();
    } finally {
      this.run = undefined;
      await release();
    }
  }

  /** Undefined if the wait was given up. */
  private async lockForReply(signal: AbortSignal): Promise<(() => Promise<void>) | undefined> {
    let release = await this.recorder.stored.lockForReply();
    while (!release && !signal.aborted && this.hasWork) {
      this.waitsForOtherWindow = true;
      this.needs.changed();
      await this.needs.system.pause(LOCK_POLL_MS, signal);
      if (!signal.aborted) release = await this.recorder.stored.lockForReply();
    }
    this.waitsForOtherWindow = false;
    return release;
  }

  /** Gives the message to answer, unless another window has moved on meanwhile. */
  private async prepare({ how, message }: Redo): Promise<string | undefined> {
    const exchange = this.recorder.conversation.exchanges.at(-1);
    if (exchange?.id !== message || (how === 'retry' && isFinished(exchange))) return undefined;
    const entries: NewEntry[] = exchange.leftOut ? [{ type: 'leave-out', message, on: false }] : [];
    const round = exchange.rounds.at(-1);
    if (how === 'again' || round?.end?.outcome.kind === 'stopped') {
      // The pin was for the reply that is replaced.
      if (exchange.pinned.assistant) entries.push({ type: 'pin', message, speaker: 'assistant', on: false });
      entries.push({ type: 'again', message });
    } else if (round && !round.end) {
      const outcome = { kind: 'failed', failure: { kind: 'cut', detail: '' } } as const;
      entries.push({
        type: 'reply-end',
        message,
        reply: round.start.id,
        outcome,
        blocks: receivedBlocks(round),
      });
    }
    if (entries.length > 0) await this.recorder.record(...entries);
    return message;
  }
}
