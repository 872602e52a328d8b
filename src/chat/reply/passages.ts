/** Models forget to look things up, so passages of the open history that match a message well go with it. */
import type { Quote } from '../../core/conversation/entries';
import { awaitsTools, type Exchange } from '../../core/conversation/exchange';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { limitsFor } from '../../core/model/tokens/limits';
import { ratesFor } from '../../core/model/tokens/rates';
import { DEFAULT_TOKENS_PER_BYTE } from '../../core/model/tokens/size';
import type { LookUp } from '../memory/look-up';
import type { System } from '../ports/system';
import type { Recorder } from '../recording/recorder';
import type { Planner } from './planner';

const SHARE_OF_BUDGET = 0.15;

export async function passagesFor(
  exchange: Exchange,
  recorder: Recorder,
  inputs: RequestInputs,
  { lookUp, system, plan }: { lookUp: LookUp; system: System; plan: Planner },
  signal: AbortSignal,
): Promise<Quote[]> {
  const { message } = exchange;
  if (message.alone || exchange.recalled || exchange.rounds.some(awaitsTools)) return [];
  const { settings, model, tools } = inputs;
  const tokens = limitsFor(settings, model).budget * SHARE_OF_BUDGET;
  const maxBytes =
    tokens / Math.max(DEFAULT_TOKENS_PER_BYTE, ratesFor(recorder.conversation, model.id).plain);
  const looking = lookUp.forMessage(message.text, { maxBytes, signal }).catch(() => undefined);
  // A model without tools has no other way to the history, so for that one the message waits.
  const found = await (tools.length > 0 ? system.unlessSlow(looking) : looking);
  if (!found?.quotes.length) return [];
  // The passages must not take the room of the message itself, or of the user's rules. They are weighed as an
  // attachment, since the conversation cannot read another's text until it has recorded the quotes.
  const attachments = [...message.attachments, { kind: 'text' as const, name: 'recalled', text: found.text }];
  const { overflow, cut } = await plan({ ...exchange, message: { ...message, attachments } }, inputs);
  return overflow || cut?.crowded ? [] : found.quotes;
}
