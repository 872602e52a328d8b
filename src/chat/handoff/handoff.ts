/** Drafts the brief for a fresh start. The model writes it if it can; else Cairn does. */
import { limitsFor } from '../../core/prompt/tokens/limits';
import { nextExchange, planRequest } from '../../core/prompt/plan';
import { buildBrief } from '../../core/handoff/brief';
import { briefRequest } from '../../core/handoff/brief-request';
import {
  fingerprintsOf,
  type HandoffState,
  isEdited,
  typedLines,
  withOwnLines,
  withPurpose,
} from '../../core/handoff/draft';
import { splitTags, TagFilter } from '../../core/conversation/tags';
import { isBlank } from '../../core/text';
import type { Composer } from '../session/composer';
import { causeOf } from '../models/failure-wording';
import type { Delta } from '../ports/model-server';
import type { Recorder } from '../session/recorder';
import type { ReplyQueue } from '../reply/reply-queue';
import type { ReplyNeeds } from '../reply/reply-run';

/** The user is waiting, and Cairn can write a brief at once, so the model gets less time than for a reply. */
const PATIENCE_MS = 30_000;

const CLOSED = 'closed';

type Attempt = { brief: string } | { whyNot: string };
/** The conversation as a brief found it. */
type Grounds = Pick<HandoffState, 'events' | 'leftOut'>;

export class Handoff {
  isWriting = false;
  /** Why Cairn wrote the brief itself. */
  fallbackReason: string | undefined;

  private streamed = '';
  private cancelling = new AbortController();

  constructor(
    private readonly needs: Pick<ReplyNeeds, 'inputs' | 'system' | 'changed'>,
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
    if (this.isWriting) return [];
    const { leftOut } = this.state;
    return this.recorder.conversation.exchanges.flatMap((each) =>
      each.leftOut && !leftOut.includes(each.id) ? each.turn : [],
    );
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

  /** Writes it anew, towards `purpose`. The lines that the user typed are kept. */
  async write(purpose: string): Promise<void> {
    this.stopWriting();
    const { signal } = (this.cancelling = new AbortController());
    this.isWriting = true;
    this.fallbackReason = undefined;
    this.save({ stage: 'writing' });
    try {
      await this.queue.idle();
      const { grounds } = this;
      const attempt = await this.askModel(purpose, signal);
      if (!signal.aborted) this.finish(attempt, purpose, grounds);
    } catch (error) {
      if (!signal.aborted) this.cancel();
      throw error;
    }
  }

  /** Call it when the conversation has been opened. A reload must not start a request that nobody asked for. */
  finishInterrupted(): void {
    if (this.composer.handoffState?.stage !== 'writing') return;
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

  private save(changes: Partial<HandoffState>, text = this.composer.handoff ?? ''): void {
    this.composer.update({ handoff: text, handoffState: { ...this.state, ...changes } });
  }

  private finish(attempt: Attempt, purpose: string, grounds: Grounds): void {
    const { conversation } = this.recorder;
    const brief =
      'brief' in attempt ? attempt.brief : withPurpose(buildBrief(conversation, purpose), purpose);
    const text = withOwnLines(brief, this.composer.handoff ?? '', this.state.drafted);
    this.stopWriting();
    this.fallbackReason = 'whyNot' in attempt ? attempt.whyNot : undefined;
    this.save(
      { stage: 'open', drafted: fingerprintsOf(brief), ...('brief' in attempt ? grounds : this.grounds) },
      text,
    );
  }

  private stopWriting(reason?: typeof CLOSED): void {
    this.cancelling.abort(reason);
    this.isWriting = false;
    this.streamed = '';
  }

  /** One request, with no retry, that differs from a chat turn only at its end and so reads the cache. */
  private async askModel(purpose: string, signal: AbortSignal): Promise<Attempt> {
    const { inputs, changed, system } = this.needs;
    const requestInputs = await inputs.refresh(signal);
    const server = await inputs.server();
    if (!server) return { whyNot: causeOf({ kind: 'not-connected', detail: '' }) };

    await this.recorder.stored.refresh();
    const { conversation } = this.recorder;
    const question = nextExchange(
      conversation,
      { text: briefRequest(conversation, purpose), attachments: [] },
      requestInputs.today,
    );
    const plan = planRequest(conversation, question, requestInputs);
    const { windowRoom } = limitsFor(requestInputs.settings, requestInputs.model);
    const isPastWindow = plan.entries.some(
      (entry) => entry.type === 'trim' && entry.tokensBefore > windowRoom,
    );
    if (plan.overflow || isPastWindow) return { whyNot: "The conversation does not fit the model's window." };

    const filter = new TagFilter();
    let received = '';
    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const awaitMore = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), PATIENCE_MS);
    };
    const onDelta = ({ kind, text }: Delta): void => {
      if (kind === 'text' && !signal.aborted) {
        received += text;
        this.streamed += filter.push(text);
      }
      awaitMore();
      changed();
    };
    awaitMore();
    const { outcome, requestId, usage } = await server.stream(
      plan.request,
      onDelta,
      AbortSignal.any([signal, silence.signal]),
    );
    clearTimeout(timer);
    system.log(`Handoff request ${requestId ?? 'without an id'} ${outcome.kind}`);
    const { id: model, server: serverId, price } = requestInputs.model;
    if (usage && signal.reason !== CLOSED)
      await this.recorder.record({
        type: 'brief-request',
        model,
        ...(serverId && { server: serverId }),
        ...(price && { price }),
        usage,
      });
    if (silence.signal.aborted) return { whyNot: causeOf({ kind: 'silent', detail: '' }) };
    if (outcome.kind === 'failed') return { whyNot: causeOf(outcome.failure) };
    const brief = splitTags(received).shown;
    const isWhole = outcome.kind === 'done' && outcome.stop === 'end_turn' && !isBlank(brief);
    return isWhole ? { brief } : { whyNot: 'The model did not finish a brief.' };
  }
}
