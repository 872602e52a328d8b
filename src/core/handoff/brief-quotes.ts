/** The short brief that `@chat` sends of a conversation, as quotes. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { type Exchange, isInContext, partsOf } from '../conversation/exchange';
import { LINE_BYTES, quoteFrom } from '../recall/sources';
import { KEEP_SCORE, scoreExchanges } from '../trim/importance/score';
import { splitPassages } from '../words/passages';

const BRIEF_BYTES = 1200;
/** The brief is chosen from this many exchanges at each end, so that attaching a long conversation stays quick. */
const BRIEF_EXCHANGES = 100;

/** How it began, the goals, rules and decisions that score best, and how it ended. */
export function briefQuotes(conversation: Conversation, id: string): Quote[] {
  const all = conversation.exchanges.filter(isInContext);
  const exchanges = all.filter(
    (_, index) => index < BRIEF_EXCHANGES || index >= all.length - BRIEF_EXCHANGES,
  );
  const startOf = (exchange: Exchange | undefined, part: number): Quote[] => {
    const [span] = splitPassages((exchange && partsOf(exchange)[part]?.text) ?? '');
    return exchange && span ? [{ message: exchange.id, part, start: span.start, end: span.end }] : [];
  };
  const best = scoreExchanges(exchanges)
    .filter(({ score }) => score >= KEEP_SCORE)
    .sort((one, other) => other.score - one.score)
    .map(({ passage: { source, start, end } }) => ({
      message: source.exchange.id,
      part: source.index,
      start,
      end,
    }));
  const chosen = new Map<string, Quote>();
  let room = BRIEF_BYTES;
  for (const quote of [
    ...startOf(all[0], 0),
    ...startOf(all.at(-1), 0),
    ...startOf(all.at(-1), 1),
    ...best,
  ]) {
    const key = `${quote.message} ${quote.part} ${quote.start}`;
    const cost = quote.end - quote.start + LINE_BYTES;
    if (chosen.has(key) || cost > room) continue;
    room -= cost;
    chosen.set(key, quoteFrom(id, conversation, quote));
  }
  return [...chosen.values()];
}
