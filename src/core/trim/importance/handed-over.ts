/** The brief with which a conversation began, as an exchange that can be scored with the others. */
import type { Conversation } from '../../conversation/conversation';
import { type Exchange, newExchange } from '../../conversation/exchange';

export const HANDOFF_TURN = 0;

/** Empty without a brief. It counts as pinned, since every request holds it. */
export function handedOver({ handoff }: Pick<Conversation, 'handoff'>): Exchange[] {
  if (!handoff?.text) return [];
  const { id, at, text } = handoff;
  const message = { type: 'message' as const, id, at, text, attachments: [] };
  const exchange = newExchange(message, { date: '', applied: [] }, HANDOFF_TURN);
  return [{ ...exchange, pinned: { user: true, assistant: false } }];
}
