/** The text of a `recall` result. Stored results are resent, so a layout never changes: add another. */
import { labelOf, quotedParts, quotesByExchange } from '../trim/quoting';
import type { Conversation } from '../conversation/conversation';
import type { Quote, ToolResult } from '../conversation/entries';

const NOTHING_FOUND = 'Nothing found.';

/** It reads only the quoted exchanges, so later turns and trims leave it as it is. */
export function recallText(
  conversation: Conversation,
  { quotes = [], layout }: Pick<ToolResult, 'quotes' | 'layout'>,
): string {
  return (
    (layout === 'dated' ? datedText(conversation, quotes) : rankedText(conversation, quotes)) || NOTHING_FOUND
  );
}

/** One conversation's quotes, oldest first, with a line wherever the day changes. Empty if none is left. */
export function datedText(conversation: Conversation, quotes: readonly Quote[]): string {
  const lines: string[] = [];
  let toldDate = '';
  for (const [exchange, group] of [...quotesByExchange(conversation, quotes)].sort(
    ([a], [b]) => a.turn - b.turn,
  )) {
    const { date } = exchange.sent;
    for (const { part, text } of quotedParts(exchange, group)) {
      if (date && date !== toldDate) lines.push(`${date}:`);
      toldDate = date;
      lines.push(labelOf(exchange, part) + text);
    }
  }
  return lines.join('\n');
}

/** The layout of a result that names none: best first, without dates. */
function rankedText(conversation: Conversation, quotes: readonly Quote[]): string {
  return [...quotesByExchange(conversation, quotes)]
    .flatMap(([exchange, group]) =>
      quotedParts(exchange, group).map(({ part, text }) => `Turn ${labelOf(exchange, part)}${text}`),
    )
    .join('\n\n');
}
