/** What the server's reported usage tells: the cache's share and the cost. */
import type { Conversation } from '../../conversation/conversation';
import type { Usage } from '../../conversation/entries';
import type { Settings } from '../../settings';

/** US dollars per million tokens: input, output, cache read. List prices of December 2026. */
const PRICES = new Map<string, readonly [number, number, number]>([
  ['claude-sonnet-5-6', [2, 10, 0.1]],
  ['claude-opus-5-6', [4, 20, 0.2]],
  ['claude-fable-5-2', [8, 40, 0.2]],
  ['claude-opus-5-5', [4, 20, 0.2]],
  ['claude-fable-5-1', [10, 50, 0.25]],
  ['claude-fable-5', [10, 50, 1]],
  ['claude-opus-5', [5, 25, 0.5]],
  ['claude-sonnet-5', [2, 10, 0.2]],
  ['claude-opus-4-8', [5, 25, 0.5]],
  ['claude-opus-4-7', [5, 25, 0.5]],
  ['claude-opus-4-6', [5, 25, 0.5]],
  ['claude-sonnet-4-6', [3, 15, 0.3]],
  ['claude-haiku-4-5', [1, 5, 0.1]],
]);

export function inputTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}

/** The share of the last request's input that was read from the cache. */
export function cacheShare(conversation: Conversation): number | undefined {
  const usage = conversation.billed.at(-1)?.end?.usage;
  return usage && inputTokens(usage) > 0 ? usage.cacheRead / inputTokens(usage) : undefined;
}

/** In US dollars. Undefined unless the price of every model that answered is known. */
export function estimatedCost(conversation: Conversation, cache: Settings['cache']): number | undefined {
  const writeFactor = cache === '1h' ? 2 : 1.25;
  let millionths: number | undefined;
  for (const { start, end } of conversation.billed) {
    const prices = PRICES.get(start.model);
    if (!prices || !end?.usage) return undefined;
    const [input, output, cacheRead] = prices;
    const used = end.usage;
    const cost =
      (used.input + used.cacheWrite * writeFactor) * input +
      used.output * output +
      used.cacheRead * cacheRead;
    millionths = (millionths ?? 0) + cost;
  }
  return millionths === undefined ? undefined : millionths / 1e6;
}
