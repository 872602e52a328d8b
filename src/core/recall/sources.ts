/** What one conversation takes from another: its title, a short brief, whole turns. All of it by reference. */
import { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { type Exchange, isFinished, isInContext, partsOf } from '../conversation/exchange';
import type { QuotedSource } from '../conversation/reach';
import { cutToBytes, isBlank, utf8Length } from '../text';
import { splitPassages } from '../words/passages';
import { KEEP_SCORE, scoreExchanges } from '../trim/importance/score';
import { labelOf } from '../trim/quoting';
import { dayText } from './days';
import { deedsOf } from './deeds';
import { openingExchanges } from './opening';

const BRIEF_BYTES = 1200;
/** The brief is chosen from this many exchanges at each end, so that attaching a long conversation stays quick. */
const BRIEF_EXCHANGES = 100;
/** For a quote's line break and a line with its date. */
const LINE_BYTES = 14;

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
