/** What one conversation takes from another: its title and whole turns. All of it by reference. */
import { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { type Exchange, isFinished, isInContext, partsOf } from '../conversation/exchange';
import type { QuotedSource } from '../conversation/reach';
import { cutToBytes, isBlank, utf8Length } from '../text';
import { labelOf } from './quoting';
import { dayText } from './days';
import { deedsOf } from './deeds';
import { openingExchanges } from './opening';

/** For a quote's line break and a line with its date. */
export const LINE_BYTES = 14;

/** With `messages`, it keeps only those, so that the rest of the conversation can be freed. */
export function sourceOf(
  conversation: Conversation,
  since: number,
  messages?: Iterable<string>,
): QuotedSource {
  const title = titleAt(conversation, since);
  const opening = new Map(
    openingExchanges(conversation, { withCopies: true }).map((each) => [each.id, each]),
  );
  const exchange = (id: string): Exchange | undefined => conversation.exchange(id) ?? opening.get(id);
  const day = (id: string): string | undefined => dayText(conversation, id);
  const { milestones } = conversation;
  if (!messages) return { title, milestones, exchange, day };
  const kept = new Map([...messages].map((id) => [id, exchange(id)]));
  const days = new Map([...messages].map((id) => [id, day(id)]));
  return { title, milestones, exchange: kept.get.bind(kept), day: days.get.bind(days) };
}

/** A quote of conversation `id`. It keeps its label, though a Delete there renumbers the turns or a reply ends. */
export function quoteFrom(
  id: string,
  source: Pick<QuotedSource, 'exchange'> | undefined,
  quote: Quote,
): Quote {
  const exchange = source?.exchange(quote.message);
  return {
    ...quote,
    conversation: id,
    ...(exchange && { stood: { turn: exchange.turn, finished: isFinished(exchange) } }),
  };
}

/** A title may quote a message, so it is made without those that the model may not see. */
function titleAt(conversation: Conversation, time: number): string {
  const opening = conversation.exchanges.filter(isInContext);
  const first = conversation.forkedFrom?.exchanges ?? 0;
  const titling = new Set(
    [opening[0], ...opening.filter(({ turn }) => turn > first).slice(0, 3)].map((each) => each?.id),
  );
  const entries = conversation.entries.filter((entry) => {
    if (entry.type === 'title') return entry.at <= time;
    if (entry.type === 'handoff' || entry.type === 'forked-from') return true;
    return titling.has('message' in entry ? entry.message : entry.id);
  });
  return new Conversation(entries).title;
}

/** What was said in the exchanges, as far as it fits. `cutAt` is the turn that did not fit whole. */
export function turnQuotes(
  exchanges: readonly Exchange[],
  { milestones }: Conversation,
  roomBytes: number,
): { quotes: Quote[]; cutAt?: number } {
  const quotes: Quote[] = [];
  let room = roomBytes;
  for (const exchange of exchanges.filter(isInContext)) {
    room -= utf8Length(deedsOf(exchange, milestones, true).join('\n')) + 1;
    for (const [index, part] of partsOf(exchange).entries()) {
      if (isBlank(part.text) || part.source === 'tool') continue;
      room -= utf8Length(labelOf(exchange, part)) + LINE_BYTES;
      const fitting = cutToBytes(part.text, room);
      if (fitting) quotes.push({ message: exchange.id, part: index, start: 0, end: fitting.length });
      if (fitting.length < part.text.length) return { quotes, cutAt: exchange.turn };
      room -= utf8Length(fitting);
    }
  }
  return { quotes };
}
