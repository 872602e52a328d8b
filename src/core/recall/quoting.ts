/** How quoted text is shown to the model: in a trim's note and in the results of `recall`. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { type Exchange, isFinished, isInContext, type Part, partsOf } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { excerpt, isBlank } from '../text';

/** Where `partsOf` puts the message. */
export const MESSAGE_PART = 0;

/** Stands for the text between two quotes of one part. */
export const GAP = ' … ';

const NAME_LENGTH = 80;

/** What is quoted of one part, by its place in `partsOf`. */
export interface QuotedPart {
  readonly index: number;
  readonly part: Part;
  readonly text: string;
}

/** "[3 user] ": the turn and who spoke. A `quote` of another conversation says how the exchange stood then. */
export function labelOf(exchange: Exchange, part: Part, quote?: Quote): string {
  const { turn, finished } = quote?.stood ?? { turn: exchange.turn, finished: isFinished(exchange) };
  return `[${turn} ${turn === 0 && part.source === 'user' ? 'handoff' : speakerOf(part, finished)}] `;
}

function speakerOf(part: Part, finished: boolean): string {
  switch (part.source) {
    case 'user':
      return finished ? 'user' : 'user, unanswered';
    case 'assistant':
      return finished ? 'you' : 'you, unfinished';
    case 'attachment':
      return `attached ${shortName(part.name ?? '')}`;
    case 'tool':
      return `${shortName(part.name ?? 'tool')} result`;
  }
}

export function shortName(name: string): string {
  return excerpt(name, NAME_LENGTH).toWellFormed();
}

/** The quotes by exchange, without those that the model may no longer see. */
export function quotesByExchange(
  conversation: Pick<Conversation, 'exchange'>,
  quotes: readonly Quote[],
): Map<Exchange, Quote[]> {
  const groups = new Map<Exchange, Quote[]>();
  for (const quote of quotes) {
    const exchange = conversation.exchange(quote.message);
    if (!exchange || !isInContext(exchange)) continue;
    const group = groups.get(exchange) ?? [];
    group.push(quote);
    groups.set(exchange, group);
  }
  return groups;
}

/** The text of one exchange's quotes, part by part and in the order in which it was written. */
export function quotedParts(exchange: Exchange, quotes: readonly Quote[]): QuotedPart[] {
  return partsOf(exchange).flatMap((part, index) => {
    const text = quotes
      .filter((quote) => quote.part === index)
      .sort((a, b) => a.start - b.start)
      .map((quote) => maskedText(exchange, part.text, quote).toWellFormed())
      .filter((piece) => !isBlank(piece))
      .join(GAP);
    return text ? [{ index, part, text }] : [];
  });
}
