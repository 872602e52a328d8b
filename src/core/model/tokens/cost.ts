/** What requests have cost, at list prices. */
import { claudeModel } from '../claude-models';
import type { Conversation } from '../../conversation/conversation';
import type { Price, Usage } from '../../conversation/entries';
import type { Round } from '../../conversation/exchange';
import { providerOf } from '../../endpoint';
import type { Settings } from '../../settings';
import { inputTokens } from './usage';

export interface Cost {
  /** Absent if no request had a known price. */
  dollars?: number;
  /** Those of the requests that had none. */
  tokens: number;
}

const counted = new WeakMap<Conversation, { rounds: number; cache: Settings['cache']; cost: Cost }>();

/** Only the new rounds are counted, so that a turn costs the same at any length. */
export function conversationCost(conversation: Conversation, cache: Settings['cache']): Cost {
  const last = counted.get(conversation);
  const known = last?.cache === cache ? last : { rounds: 0, cost: { tokens: 0 } };
  const cost = totalCost([known.cost, costOf(conversation.billed.slice(known.rounds), cache)]);
  counted.set(conversation, { rounds: conversation.billed.length, cache, cost });
  return cost;
}

export function costOf(rounds: readonly Round[], cache: Settings['cache']): Cost {
  return totalCost(
    rounds.flatMap(({ start, end }): Cost[] => {
      if (!end?.usage) return [];
      const { usage } = end;
      // The editor's models are paid for by the seat.
      const price =
        start.price ??
        (providerOf(start.server) === 'vscode' ? undefined : listPrice(start.model, usage, cache));
      if (!price) return [{ tokens: inputTokens(usage) + usage.output }];
      const kinds = ['input', 'output', 'cacheRead', 'cacheWrite'] as const;
      return [{ dollars: kinds.reduce((sum, kind) => sum + usage[kind] * price[kind], 0) / 1e6, tokens: 0 }];
    }),
  );
}

export function totalCost(costs: Iterable<Cost>): Cost {
  const total: Cost = { tokens: 0 };
  for (const { dollars, tokens } of costs) {
    if (dollars !== undefined) total.dollars = (total.dollars ?? 0) + dollars;
    total.tokens += tokens;
  }
  return total;
}

function listPrice(id: string, usage: Usage, cache: Settings['cache']): Price | undefined {
  const model = claudeModel(id);
  if (!model) return undefined;
  const { longPrompt } = model;
  const factor = longPrompt && inputTokens(usage) > longPrompt.above ? longPrompt.factor : 1;
  const [input, output, cacheRead] = model.price;
  return {
    input: input * factor,
    output: output * factor,
    cacheRead: cacheRead * factor,
    cacheWrite: input * factor * (cache === '1h' ? 2 : 1.25),
  };
}
