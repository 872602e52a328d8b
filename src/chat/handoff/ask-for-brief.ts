/** Asks the model for a brief: one request, with no retry, that differs from a chat turn only at its end. */
import { splitTags, TagFilter } from '../../core/conversation/tags';
import { type BriefOrder, briefRequest } from '../../core/handoff/brief-request';
import { nextExchange } from '../../core/trim/plan';
import { limitsFor } from '../../core/model/tokens/limits';
import { isBlank } from '../../core/text';
import { causeOf } from '../models/failure-wording';
import type { Delta } from '../ports/model-server';
import type { ReplyNeeds } from '../reply/reply-run';
import type { Recorder } from '../recording/recorder';

/** The user is waiting, and Cairn can write a brief at once, so the model gets less time than for a reply. */
const PATIENCE_MS = 30_000;

/** The reason for stopping when the conversation is closed, after which nothing can be recorded. */
export const CLOSED = 'closed';

export type BriefAttempt = { brief: string } | { whyNot: string };
export type BriefNeeds = Pick<ReplyNeeds, 'inputs' | 'system' | 'changed' | 'plan'>;

export async function askForBrief(
  order: BriefOrder,
  recorder: Recorder,
  { inputs, changed, system, plan: planFor }: BriefNeeds,
  { signal, onText }: { signal: AbortSignal; onText: (text: string) => void },
): Promise<BriefAttempt> {
  const requestInputs = await inputs.refresh(signal);
  const server = await inputs.server();
  if (!server) return { whyNot: causeOf({ kind: 'not-connected', detail: '' }) };

  await recorder.stored.refresh();
  const { conversation } = recorder;
  const question = nextExchange(
    conversation,
    { text: briefRequest(conversation, order), attachments: [] },
    requestInputs.today,
  );
  const plan = await planFor(question, requestInputs);
  const { windowRoom } = limitsFor(requestInputs.settings, requestInputs.model);
  const isPastWindow = plan.entries.some((entry) => entry.type === 'trim' && entry.tokensBefore > windowRoom);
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
      onText(filter.push(text));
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
    await recorder.record({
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
