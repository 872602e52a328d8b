/** What the server's reported usage tells. */
import type { Conversation } from '../../conversation/conversation';
import type { Usage } from '../../conversation/entries';

export function inputTokens({ input, cacheRead, cacheWrite }: Usage): number {
  return input + cacheRead + cacheWrite;
}

/** The share of the last request's input that was read from the cache. */
export function cacheShare(conversation: Conversation): number | undefined {
  const usage = conversation.billed.at(-1)?.end?.usage;
  return usage && inputTokens(usage) > 0 ? usage.cacheRead / inputTokens(usage) : undefined;
}
