/** Drafts the brief for a fresh start. The model writes it if it can; else Cairn does. */
import { limitsFor } from '../../core/prompt/tokens/limits';
import { nextExchange, planRequest } from '../../core/prompt/plan';
import { buildBrief } from '../../core/handoff/brief';
import { briefRequest } from '../../core/handoff/brief-request';
import { isBlank } from '../../core/text';
import type { Composer } from '../session/composer';
import { causeOf } from '../models/failure-wording';
import type { Delta } from '../ports/model-server';
import type { Recorder } from '../session/recorder';
import type { ReplyQueue } from '../reply/reply-queue';
import type { ReplyNeeds } from '../reply/reply-run';

/** The user is waiting, and Cairn can write a brief at once, so the model gets less time than for a reply. */
const PATIENCE_MS = 30_000;

type Attempt = { brief: string } | { whyNot: string };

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
    return this.isWriting || this.composer.handoff !== undefined;
  }

  get text(): string {
    return this.composer.handoff ?? this.streamed;
  }

  async write(): Promise<void> {
    if (this.isOpen) return;
    const { signal } = (this.cancelling = new AbortController());
    this.isWriting = true;
    this.needs.changed();
    try {
      await this.queue.idle();
      const attempt = await this.askModel(signal);
      if (signal.aborted) return;
      this.fallbackReason = 'whyNot' in attempt ? attempt.whyNot : undefined;
      this.composer.update({
        handoff: 'brief' in attempt ? attempt.brief : buildBrief(this.recorder.conversation),
      });
    } finally {
      if (!signal.aborted) {
        this.interrupt();
        // If drafting threw, no handoff is open, and nothing blocks the queue any more.
        this.queue.drain();
      }
    }
  }

  edit(text: string): void {
    if (this.composer.handoff !== undefined) this.composer.update({ handoff: text });
  }

  /** Ends the writing, and keeps a finished brief for when the conversation is opened again. */
  interrupt(): void {
    this.cancelling.abort();
    this.isWriting = false;
    this.streamed = '';
  }

  cancel(): void {
    if (!this.isOpen) return;
    this.interrupt();
    this.fallbackReason = undefined;
    this.composer.update({ handoff: undefined });
    this.queue.drain();
  }

  /** One request, with no retry, that differs from a chat turn only at its end and so reads the cache. */
  private async askModel(signal: AbortSignal): Promise<Attempt> {
    const { inputs, changed, system } = this.needs;
    const requestInputs = await inputs.refresh(signal);
    const server = await inputs.server();
    if (!server) return { whyNot: causeOf({ kind: 'not-connected', detail: '' }) };

    await this.recorder.stored.refresh();
    const { conversation } = this.recorder;
    const question = nextExchange(
      conversation,
      { text: briefRequest(conversation, ''), attachments: [] },
      requestInputs.today,
    );
    const plan = planRequest(conversation, question, requestInputs);
    const { windowRoom } = limitsFor(requestInputs.settings, requestInputs.model);
    const isPastWindow = plan.entries.some(
      (entry) => entry.type === 'trim' && entry.tokensBefore > windowRoom,
    );
    if (plan.overflow || isPastWindow) return { whyNot: "The conversation does not fit the model's window." };

    const silence = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const awaitMore = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => silence.abort(), PATIENCE_MS);
    };
    const onDelta = ({ kind, text }: Delta): void => {
      if (kind === 'text' && !signal.aborted) this.streamed += text;
      awaitMore();
      changed();
    };
    awaitMore();
    const { outcome, requestId } = await server.stream(
      plan.request,
      onDelta,
      AbortSignal.any([signal, silence.signal]),
    );
    clearTimeout(timer);
    system.log(`Handoff request ${requestId ?? 'without an id'} ${outcome.kind}`);
    if (silence.signal.aborted) return { whyNot: causeOf({ kind: 'silent', detail: '' }) };
    if (outcome.kind === 'failed') return { whyNot: causeOf(outcome.failure) };
    const isWhole = outcome.kind === 'done' && outcome.stop === 'end_turn' && !isBlank(this.streamed);
    return isWhole ? { brief: this.streamed } : { whyNot: 'The model did not finish a brief.' };
  }
}
