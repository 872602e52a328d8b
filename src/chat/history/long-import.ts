/** Planning the first trim of a long imported chat takes seconds, so the meter leaves it to the first message. */
import type { Conversation } from '../../core/conversation/conversation';
import { isInContext, partsOf } from '../../core/conversation/exchange';
import type { RequestInputs } from '../../core/prompt/plan';
import { limitsFor } from '../../core/prompt/tokens/limits';
import { ratesFor } from '../../core/prompt/tokens/rates';

/** A trim of no more characters than this is planned without a pause that shows. */
const QUICK_TO_PLAN = 200_000;

/** About the tokens that the trim will leave. Undefined unless Cairn has never sent the chat, and it is that long. */
export function tokensAfterFirstTrim(
  conversation: Conversation,
  { settings, model }: RequestInputs,
): number | undefined {
  if (conversation.setup || conversation.trim) return undefined;
  const { budget } = limitsFor(settings, model);
  let room = Math.max(QUICK_TO_PLAN, budget / ratesFor(conversation, model.id).plain);
  const estimate = budget * settings['context.trimTo'];
  if (conversation.progress.characters > room) return estimate;
  // That count leaves out the tools' output.
  for (const exchange of conversation.exchanges) {
    if (isInContext(exchange)) for (const { text } of partsOf(exchange)) room -= text.length;
    if (room < 0) return estimate;
  }
  return undefined;
}
