/** The text of what was looked up. Stored results are sent again in these words, so changing one costs their cache. */
import type { Conversation } from '../conversation/conversation';
import type { Quote, ToolResult } from '../conversation/entries';
import {
  dateOfExchange,
  type Exchange,
  isInContext,
  partsOf,
  standingRounds,
} from '../conversation/exchange';
import type { QuotedSource } from '../conversation/reach';
import { labelOf, quotedParts, quotesByExchange } from './quoting';
import { dateOfDayId, dayText } from './days';
import { deedsOf } from './deeds';
import { entryIdOf } from './opening';

const NOTHING_FOUND = 'Nothing found.';
const UNAVAILABLE = 'The passages that were found in another conversation are no longer available.';

/** One exchange's quotes. `from` is absent for the conversation's own. */
export interface QuotedExchange {
  from?: { id: string; title: string };
  exchange: Exchange;
  quotes: Quote[];
}

/** It reads only the quoted exchanges, so later turns and trims leave it as it is. `text` is a remark on the rest. */
export function recallText(
  conversation: Conversation,
  { quotes = [], layout, text = '' }: Partial<Pick<ToolResult, 'quotes' | 'layout' | 'text'>>,
  sources = conversation.sources,
): string {
  const found =
    layout === 'days'
      ? daysText(conversation, quotes, sources)
      : quotesText(conversation, quotes, sources, layout === 'turns');
  const nothing = quotes.some((quote) => quote.conversation) ? UNAVAILABLE : NOTHING_FOUND;
  return [found || nothing, text].filter(Boolean).join('\n');
}

/** What the model is given unasked, before a message. Empty if no quote is left. */
export function recalledText(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources = conversation.sources,
): string {
  const passages = quotesText(conversation, quotes, sources);
  return passages && `<recalled>\nEarlier passages that may bear on this message:\n${passages}\n</recalled>`;
}

/** Oldest first, with a line wherever the conversation or the day changes. Empty if no quote is left. */
export function quotesText(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources = conversation.sources,
  withCalls = false,
): string {
  const lines: string[] = [];
  let told: { id?: string; date?: string } = {};
  for (const { from, exchange, quotes: group } of quotedExchanges(conversation, quotes, sources)) {
    const date = dateOfExchange(exchange);
    for (const { part, text } of quotedParts(exchange, group)) {
      if (from?.id !== told.id) lines.push(headingOf(from));
      if (date && (date !== told.date || from?.id !== told.id)) lines.push(`${date}:`);
      told = { id: from?.id, date };
      lines.push(labelOf(exchange, part, group[0]) + text);
    }
    lines.push(...deedsOf(exchange, (sources.get(from?.id ?? '') ?? conversation).milestones, withCalls));
  }
  return lines.join('\n');
}

/** Oldest first, without those that the model may no longer see. */
export function quotedExchanges(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources: ReadonlyMap<string, QuotedSource> = conversation.sources,
): QuotedExchange[] {
  const isHiddenHere = ({ id }: Exchange): boolean => {
    const copy = conversation.exchange(id);
    return conversation.erasedIds.has(entryIdOf(id)) || (!!copy && !isInContext(copy));
  };
  const groups = [...new Set(quotes.map((quote) => quote.conversation))].flatMap((id) => {
    const source = id === undefined ? undefined : sources.get(id);
    if (id !== undefined && !source) return [];
    const own = quotes.filter(
      (quote) =>
        quote.conversation === id &&
        !isReplaced(quote, source?.exchange(quote.message), conversation.reach.quotedAt.get(quote)),
    );
    let latest = 0;
    return [...quotesByExchange(source ?? conversation, own)]
      .filter(([exchange]) => !isHiddenHere(exchange))
      .sort(([one], [other]) => one.turn - other.turn)
      .map(([exchange, group]) => {
        // Within a conversation the turns' order counts, even where a wrong clock says otherwise.
        latest = Math.max(latest, exchange.message.at);
        const from = id === undefined || !source ? undefined : { id, title: source.title };
        return { from, exchange, quotes: group, at: latest };
      });
  });
  return groups.sort((one, other) => one.at - other.at);
}

/** After Try again at the source, a quote's offsets would cut a passage out of a reply that was never quoted. */
function isReplaced(quote: Quote, exchange: Exchange | undefined, quotedAt = Infinity): boolean {
  if (!exchange?.setAside || (standingRounds(exchange)[0]?.start.at ?? 0) <= quotedAt) return false;
  const source = partsOf(exchange)[quote.part]?.source;
  return source !== 'user' && source !== 'attachment';
}

/** The days that the quotes name, in their order, without those that the model may no longer see. */
export function quotedDays(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources = conversation.sources,
): { from?: QuotedExchange['from']; date: string; text: string }[] {
  return quotes.flatMap(({ conversation: id, message }) => {
    const source = id === undefined ? undefined : sources.get(id);
    const [date, text] = [
      dateOfDayId(message),
      id === undefined ? dayText(conversation, message) : source?.day(message),
    ];
    return date && text ? { from: id && source ? { id, title: source.title } : undefined, date, text } : [];
  });
}

export function daysText(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources = conversation.sources,
): string {
  return quotedDays(conversation, quotes, sources)
    .flatMap(({ from, date, text }, at, all) => [
      ...(date === all[at - 1]?.date ? [] : [`${date}:`]),
      headingOf(from),
      text,
    ])
    .join('\n');
}

function headingOf(from: QuotedExchange['from']): string {
  return from ? `Conversation ${from.id} (${JSON.stringify(from.title)}):` : 'This conversation:';
}
