/** Drafts the brief for a fresh start. The model writes it if it can; else Cairn does. */
import { buildBrief } from '../../core/handoff/brief';
import {
  fingerprintsOf,
  type HandoffState,
  isEdited,
  ownLines,
  typedLines,
  withEdits,
  withPurpose,
} from '../../core/handoff/draft';
import { maskSecrets } from '../../core/secrets/secrets';
import { isBlank } from '../../core/text';
import type { ReplyQueue } from '../reply/reply-queue';
import type { Composer } from '../recording/composer';
import type { Recorder } from '../recording/recorder';
import { askForBrief, type BriefAttempt, type BriefNeeds, CLOSED } from './ask-for-brief';

/** The conversation as a brief found it. */
type Grounds = Pick<HandoffState, 'events' | 'leftOut'>;

export class Handoff {
  isWriting = false;
  /** Why the model wrote no brief, and what the user has in its place. */
  failure: string | undefined;

  private streamed = '';
  private cancelling = new AbortController();

  constructor(
    private readonly needs: BriefNeeds,
    private readonly recorder: Recorder,
    private readonly composer: Composer,
    private readonly queue: ReplyQueue,
  ) {}

  get isOpen(): boolean {
    return (
      this.isWriting ||
      (this.composer.handoff !== undefined && this.composer.handoffState?.stage !== 'cancelled')
    );
  }

  get text(): string {
    if (this.isWriting) return this.streamed;
    return this.isOpen ? (this.composer.handoff ?? '') : '';
  }

  get purpose(): string {
    return this.composer.handoffState?.purpose ?? '';
  }

  get allowsLookup(): boolean {
    return this.composer.handoffState?.lookup ?? true;
  }

  /** The exchanges that have been left out since the brief was drafted, and that it may quote. */
  get turnsLeftOutSince(): number[] {
    return this.isWriting ? [] : this.leftOutSince;
  }

  /** The fingerprints of the lines of `brief` that nobody drafted for the user. */
  typedIn(brief: string): string[] {
    return typedLines(brief, this.state);
  }

  /** An edited brief that was cancelled comes back as it was, unless the conversation has gone on. */
  async open(): Promise<void> {
    if (this.isOpen) return;
    const isCurrent = this.state.events === this.grounds.events && this.turnsLeftOutSince.length === 0;
    if (this.isEdited && isCurrent) this.save({ stage: 'open' });
    else await this.write('');
  }

  /** Writes it anew towards `purpose`, from the text as the user left it. */
  async write(purpose: string): Promise<void> {
    const stage = this.isWorthKeeping ? 'rewriting' : 'writing';
    this.stopWriting();
    const { signal } = (this.cancelling = new AbortController());
    const onText = (text: string): void => void (this.streamed += text);
    this.isWriting = true;
    this.failure = undefined;
    this.save({ stage });
    try {
      await this.queue.idle();
      const { grounds } = this;
      const order = { purpose, ...this.startingPoint };
      const attempt = await askForBrief(order, this.recorder, this.needs, { signal, onText });
      if (!signal.aborted) this.finish(attempt, purpose, grounds);
    } catch (error) {
      if (!signal.aborted && stage === 'rewriting') this.reopen({});
      else if (!signal.aborted) this.cancel();
      throw error;
    }
  }

  /** Call it when the conversation has been opened. A reload must not start a request that nobody asked for. */
  finishInterrupted(): void {
    const stage = this.composer.handoffState?.stage;
    if (stage !== 'writing' && stage !== 'rewriting') return;
    this.finish({ whyNot: 'The model was interrupted.' }, this.purpose, this.grounds);
  }

  edit(text: string): void {
    if (this.isOpen && !this.isWriting) this.save({}, text);
  }

  setPurpose(purpose: string): void {
    if (this.isOpen) this.save({ purpose: purpose.toWellFormed() });
  }

  setLookup(lookup: boolean): void {
    if (this.isOpen) this.save({ lookup });
  }

  /** For when the conversation is closed or cleared. The draft stays for when it is opened again. */
  interrupt(): void {
    this.stopWriting(CLOSED);
  }

  /** What the user typed is kept for the next handoff. */
  cancel(): void {
    if (!this.isOpen) return;
    if (!this.isEdited && isBlank(this.purpose)) return this.discard();
    this.stopWriting();
    this.save({ stage: 'cancelled' });
    this.queue.drain();
  }

  discard(): void {
    if (this.composer.handoff === undefined) return;
    const wasOpen = this.isOpen;
    this.stopWriting();
    this.composer.update({ handoff: undefined, handoffState: undefined });
    if (wasOpen) this.queue.drain();
  }

  /** A draft of the first release has none. */
  private get state(): HandoffState {
    const { handoff = '', handoffState } = this.composer;
    return handoffState ?? { stage: 'open', purpose: '', drafted: fingerprintsOf(handoff), ...this.grounds };
  }

  private get grounds(): Grounds {
    const { exchanges, milestones } = this.recorder.conversation;
    return {
      events: exchanges.length + milestones.length,
      leftOut: exchanges.flatMap(({ id, leftOut }) => (leftOut ? id : [])),
    };
  }

  private get isEdited(): boolean {
    return isEdited(this.composer.handoff ?? '', this.state.drafted);
  }

  private get leftOutSince(): number[] {
    const { leftOut } = this.state;
    return this.recorder.conversation.exchanges.flatMap((each) =>
      each.leftOut && !leftOut.includes(each.id) ? each.turn : [],
    );
  }

  /** Whether the open brief stays if the model writes no other. Cairn's own gives way to a newer of its kind. */
  private get isWorthKeeping(): boolean {
    const { stage, quoted } = this.state;
    if (stage !== 'open') return stage === 'rewriting';
    if (isBlank(this.composer.handoff ?? '')) return false;
    return !quoted || (this.isEdited && this.leftOutSince.length === 0);
  }

  /** A drafted line may hold what has been left out since, and nobody was asked about secrets in a typed one. */
  private get startingPoint(): { draft: string; typed: string } {
    const text = this.composer.handoff ?? '';
    const typed = maskSecrets(ownLines(text, this.state.drafted).join('\n'));
    return { draft: this.leftOutSince.length > 0 ? '' : maskSecrets(text), typed };
  }

  private save(changes: Partial<HandoffState>, text = this.composer.handoff ?? ''): void {
    this.composer.update({ handoff: text, handoffState: { ...this.state, ...changes } });
  }

  private finish(attempt: BriefAttempt, purpose: string, grounds: Grounds): void {
    if ('brief' in attempt) return this.replaceWith(attempt.brief, { ...grounds, quoted: false });
    if (this.state.stage === 'rewriting') {
      this.failure = `${attempt.whyNot} The brief stays as it was.`;
      return this.reopen({});
    }
    this.failure = `${attempt.whyNot} Cairn wrote this brief itself, from your own words.`;
    const brief = withPurpose(buildBrief(this.recorder.conversation, purpose), purpose);
    this.replaceWith(brief, { ...this.grounds, quoted: true });
  }

  private replaceWith(brief: string, changes: Partial<HandoffState>): void {
    const { text, drafted } = withEdits(brief, this.composer.handoff ?? '', this.state.drafted);
    this.reopen({ ...changes, drafted }, text);
  }

  private reopen(changes: Partial<HandoffState>, text?: string): void {
    this.stopWriting();
    this.save({ ...changes, stage: 'open' }, text);
  }

  private stopWriting(reason?: typeof CLOSED): void {
    this.cancelling.abort(reason);
    this.isWriting = false;
    this.streamed = '';
  }
}
