/** A reply's tool calls and look-ups, as the panel draws them. */
import { resultText } from '../../core/prompt/turns';
import type { Conversation } from '../../core/conversation/conversation';
import type { Quote, ToolCall } from '../../core/conversation/entries';
import { dateOfExchange, type Exchange, type Round } from '../../core/conversation/exchange';
import { entryIdOf } from '../../core/recall/opening';
import { quotedDays, quotedExchanges, quotesText } from '../../core/recall/render';
import { excerpt, formatCount } from '../../core/text';
import type { RecalledSource, ReplyPart } from '../../protocol/view';
import { UNTITLED } from '../history/report';
import { RECALL } from '../tools/history-tools';
import { toolNamed } from '../tools/registry';

export function toolPart(
  conversation: Conversation,
  round: Round,
  call: ToolCall,
  streams: boolean,
): ReplyPart {
  const { path, query, glob, from, to, start_line: line } = call.input;
  const turns = typeof from === 'number' && typeof to === 'number' ? describeTurns(from, to) : '';
  // Imported calls have other names for their arguments.
  const candidates = [path, query, glob, turns || undefined, ...Object.values(call.input)];
  const subject = candidates.find((value) => typeof value === 'string') ?? '';
  const result = round.results?.find((each) => each.call === call.id);
  const isRunning = streams && !round.results;
  const tool = toolNamed(call.name);
  const isUnopened =
    tool?.reads === 'history' && !result?.quotes && !result?.isError && round.start.bytes > 0;
  return {
    kind: 'tool',
    name: call.name,
    wording: isUnopened
      ? { did: isRunning ? 'looking up earlier turns' : 'look-up not allowed' }
      : tool?.wording,
    subject: excerpt(subject, 200),
    ...(typeof path === 'string' &&
      !result?.isError && {
        file: { path, line: Number.isSafeInteger(line) ? Math.max(1, Number(line)) : 1 },
      }),
    ...(!isRunning && { result: result ? resultText(conversation, result) : 'Not run.' }),
    isError: result?.isError === true,
    ...(result?.quotes && { sources: sourcesOf(conversation, result.quotes) }),
  };
}

function sourcesOf(conversation: Conversation, quotes: readonly Quote[]): RecalledSource[] {
  const days = quotedDays(conversation, quotes).map(({ from, date }) => ({ from, date, id: '' }));
  const turns = quotedExchanges(conversation, quotes).map(({ from, exchange }) => ({
    from,
    date: dateOfExchange(exchange),
    turn: exchange.turn,
    id: entryIdOf(exchange.id),
  }));
  return [...days, ...turns].map(({ from, ...rest }) => ({
    ...rest,
    from: from?.id,
    title: from ? from.title || UNTITLED : 'This conversation',
  }));
}

/** What Cairn looked up unasked shows like the model's own look-up. */
export function recalledPart(conversation: Conversation, { recalled = [] }: Exchange): ReplyPart | undefined {
  const result = quotesText(conversation, recalled);
  if (!result) return undefined;
  const sources = sourcesOf(conversation, recalled);
  const { definition, wording } = RECALL;
  return {
    kind: 'tool',
    name: definition.name,
    wording,
    subject: 'added to your message',
    result,
    isError: false,
    sources,
  };
}

export function describeTurns(first: number, last: number): string {
  return first === last ? `Turn ${formatCount(first)}` : `Turns ${formatCount(first)}–${formatCount(last)}`;
}
