/** Chooses what a trim's note quotes. */
import type { Conversation } from '../../conversation/conversation';
import type { Quote } from '../../conversation/entries';
import { utf8Length } from '../../text';
import { isFulfilled, isPinned, lineOverheadBytes } from '../note';
import { GAP } from '../quoting';
import { scoreExchanges } from './score';

export function chooseQuotes(
  conversation: Conversation,
  options: { cut: number; end: number; roomBytes: number; policy: 'importance' | 'recent' },
): Quote[] {
  if (options.policy === 'recent') return [];
  let room = options.roomBytes;
  const quotes: Quote[] = [];
  const scored = scoreExchanges(conversation.exchanges.slice(0, options.cut));
  for (const { passage, score } of scored.sort((a, b) => b.score - a.score)) {
    const { exchange, part, partIndex, start, end } = passage;
    if (score < 0.3 || isPinned(exchange, part) || (isFulfilled(exchange) && partIndex > 0)) continue;
    const bytes =
      utf8Length(part.text.slice(start, end).toWellFormed() + GAP) + lineOverheadBytes(exchange, part);
    if (bytes > room) continue;
    room -= bytes;
    quotes.push({ message: exchange.id, part: partIndex, start, end });
  }
  return quotes;
}
