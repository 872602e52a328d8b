/** Plans a request, and has the worker choose a long conversation's trim. */
import type { Exchange } from '../../core/conversation/exchange';
import { type Plan, planRequest } from '../../core/trim/plan';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import type { TrimDemand } from '../../core/trim/trim';
import type { OpenConversation, Store } from '../ports/store';

export type Planner = (exchange: Exchange, inputs: RequestInputs, demand?: TrimDemand) => Promise<Plan>;

export function plannerFor(stored: OpenConversation, store: Pick<Store, 'askHistory' | 'reader'>): Planner {
  return async function plan(exchange, inputs, demand): Promise<Plan> {
    const { conversation } = stored;
    const rough = planRequest(conversation, exchange, inputs, demand, { kind: 'deferred' });
    if (!rough.awaitsTrim) return rough;
    const { sources, exchanges, trim } = conversation;
    const question = { name: store.reader.keyOf(stored.id), exchange, inputs, demand, sources };
    const count = exchanges.length;
    // Without the worker the editor pauses, and the message still goes.
    const decision = await store.askHistory('trim', question).catch(() => undefined);
    const now = stored.conversation;
    const isSame = now === conversation && now.trim === trim && now.exchanges.length === count;
    return planRequest(now, exchange, inputs, demand, isSame ? decision : undefined);
  };
}
