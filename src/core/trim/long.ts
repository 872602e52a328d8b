/** Planning a trim reads the whole conversation. For a long one that is the worker's job. */
import type { Conversation } from '../conversation/conversation';
import { isInContext, partsOf } from '../conversation/exchange';

/** A trim of no more characters than this is planned without a pause that shows. */
export const QUICK_TO_PLAN = 100_000;

export function isLongerThan(conversation: Conversation, characters: number, fromExchange = 0): boolean {
  let room = characters;
  for (const exchange of conversation.exchanges.slice(fromExchange)) {
    if (isInContext(exchange)) for (const { text } of partsOf(exchange)) room -= text.length;
    if (room < 0) return true;
  }
  return false;
}
