/** How entries become the rounds of an exchange. */
import type { EntryOf } from './entries';
import { type Exchange, hasFailed, isFinished, receivedText, type Round } from './exchange';

/** A retry takes the place of the round that failed, so that the history holds the answer once. */
export function startRound(exchange: Exchange, start: EntryOf<'reply'>, thinkingEra: number): Round {
  const round: Round = { start, partial: [], thinkingEra };
  if (hasFailed(exchange.rounds.at(-1))) exchange.rounds.pop();
  // A push onto an empty list would reserve room for many more.
  if (exchange.rounds.length === 0) exchange.rounds = [round];
  else exchange.rounds.push(round);
  return round;
}

/** The round that an entry belongs to. It is begun if its `reply` entry was lost. */
export function roundOf(
  exchange: Exchange,
  { reply, at }: { reply: string; at: number },
  thinkingEra: number,
): Round {
  return (
    exchange.rounds.findLast((round) => round.start.id === reply) ??
    startRound(
      exchange,
      { type: 'reply', id: reply, at, message: exchange.id, model: '', prefix: '', bytes: 0 },
      thinkingEra,
    )
  );
}

export function keepCutShort(exchange: Exchange, ended: Round): void {
  if (!exchange.cutShort && !hasFailed(ended)) return;
  const { length } = receivedText([ended]);
  if (!hasFailed(ended)) {
    if (length > 0 || isFinished(exchange)) exchange.cutShort = undefined;
  } else if (length > receivedText(exchange.cutShort ? [exchange.cutShort] : []).length) {
    exchange.cutShort = ended;
  }
}

export function roundOfBriefRequest({ usage, ...request }: EntryOf<'brief-request'>): Round {
  const { id, at } = request;
  const outcome = { kind: 'done', stop: 'end_turn' } as const;
  return {
    start: { ...request, type: 'reply', message: id, prefix: '', bytes: 0 },
    end: { type: 'reply-end', id, at, message: id, reply: id, outcome, blocks: [], usage },
    partial: [],
    thinkingEra: 0,
  };
}
