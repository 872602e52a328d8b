/** How much room a round's tool results have. */
import type { Conversation } from '../conversation/conversation';
import type { Exchange } from '../conversation/exchange';
import { additionsOf } from '../prompt/additions';
import { fixedSize } from '../prompt/overflow';
import type { Plan } from './plan';
import type { RequestInputs } from '../prompt/request-inputs';
import { ESTIMATE_MARGIN, type Rates, tokensIn } from '../model/tokens/size';

/** Kept free for the model's next call. */
const RESERVE = { leastTokens: 100, shareOfBudget: 0.01 };
/** Of all that a trim could free, results take at most this share. The rest is for the rules and the last turns. */
const SHARE_OF_TRIMMABLE = 0.4;

/** In bytes of ordinary text. It may be more than is free: the next request then trims older turns. */
export function roomForResults(
  conversation: Conversation,
  exchange: Exchange,
  inputs: RequestInputs,
  { budget, tokens, rates, setup }: Plan,
): { roomBytes: number; rates: Rates } {
  const fixed = fixedSize({
    conversation,
    exchange,
    setup,
    project: conversation.project,
    additions: additionsOf(conversation, inputs),
  });
  const afterTrim = (budget - tokensIn(fixed, rates) * ESTIMATE_MARGIN) * SHARE_OF_TRIMMABLE;
  const canTrim = !exchange.message.alone && exchange.turn - 1 > conversation.cutOf(conversation.trim);
  const room = Math.max(budget - tokens, canTrim ? afterTrim : 0);
  const reserve = Math.max(RESERVE.leastTokens, budget * RESERVE.shareOfBudget);
  return { roomBytes: (room - reserve) / (rates.plain * ESTIMATE_MARGIN), rates };
}
