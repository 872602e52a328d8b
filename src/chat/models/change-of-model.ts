/** Which replies the transcript marks with the model that wrote them. */
import type { Conversation } from '../../core/conversation/conversation';
import { type Exchange, hasFailed, standingRounds } from '../../core/conversation/exchange';

/** The reply's model, if the reply before it had another. The first is named once any other model has replied. */
export function changeOfModel({ exchanges }: Conversation, exchange: Exchange): string | undefined {
  const model = writerOf(exchange);
  if (!model) return undefined;
  for (let index = exchange.turn - 2; index >= 0; index--) {
    const earlier = writerOf(exchanges[index]);
    if (earlier) return earlier === model ? undefined : model;
  }
  return exchanges.some((each) => (writerOf(each) || model) !== model) ? model : undefined;
}

/** Empty if no reply came, or an import does not say. */
function writerOf(exchange: Exchange | undefined): string {
  const rounds = exchange ? standingRounds(exchange) : [];
  return rounds.findLast((round) => round.start.model && !hasFailed(round))?.start.model ?? '';
}
