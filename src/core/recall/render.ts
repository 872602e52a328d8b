/** The text of what was looked up. Stored results are resent, so a layout never changes: add another. */
import type { Conversation } from '../conversation/conversation';
import type { Quote, ToolResult } from '../conversation/entries';
import {
  dateOfExchange,
  type Exchange,
  isInContext,
  partsOf,
  standingRounds,
} from '../conversation/exchange';
import type { Source } from '../conversation/reach';
import { labelOf, quotedParts, quotesByExchange } from '../trim/quoting';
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
    layout === 'dated' ? quotesText(conversation, quotes, sources) : rankedText(conversation, quotes);
  const nothing = quotes.some((quote) => quote.conversation) ? UNAVAILABLE : NOTHING_FOUND;
  return [found || nothing, text].filter(Boolean).join('\n');
}

/** What a model without tools is given before a message. Empty if no quote is left. */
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
): string {
  const lines: string[] = [];
  let told: { id?: string; date?: string } = {};
  for (const { from, exchange, quotes: group } of quotedExchanges(conversation, quotes, sources)) {
    const date = dateOfExchange(exchange);
    for (const { part, text } of quotedParts(exchange, group)) {
      if (from?.id !== told.id)
        lines.push(from ? `Conversation ${from.id} (${JSON.stringify(from.title)}):` : 'This conversation:');
      if (date && (date !== told.date || from?.id !== told.id)) lines.push(`${date}:`);
      told = { id: from?.id, date };
      lines.push(labelOf(exchange, part, group[0]) + text);
    }
  }
  return lines.join('\n');
}

/** Oldest first, without those that the model may no longer see. */
export function quotedExchanges(
  conversation: Conversation,
  quotes: readonly Quote[],
  sources: ReadonlyMap<string, Source> = conversation.sources,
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

/** The layout of a result that names none: best first, without dates. */
function rankedText(conversation: Conversation, quotes: readonly Quote[]): string {
  return [...quotesByExchange(conversation, quotes)]
    .flatMap(([exchange, group]) =>
      quotedParts(exchange, group).map(({ part, text }) => `Turn ${labelOf(exchange, part)}${text}`),
    )
    .join('\n\n');
}
