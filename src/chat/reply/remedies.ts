/** What to do about a failed request. Every remedy is bounded, so that a reply always ends. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Unstamped } from '../../core/conversation/entries';
import { type Exchange, isInContext } from '../../core/conversation/exchange';
import { type Failure, isPassing } from '../../core/failure';
import type { Refusable } from '../connection';

export const MOST_RETRIES = 3;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
const MOST_TRIMS = 3;

export type Remedy =
  | { kind: 'wait'; ms: number; retry: number }
  | { kind: 'trim'; limit?: number }
  | { kind: 'record'; entry: Unstamped }
  | { kind: 'do-without'; feature: Refusable }
  | { kind: 'give-up' };

/** `earlier` are the failures that this same round has met already. */
export function remedyFor(
  failure: Failure,
  earlier: readonly Failure[],
  conversation: Conversation,
  exchange: Exchange,
): Remedy {
  if (isPassing(failure)) {
    const retry = earlier.filter(isPassing).length + 1;
    const ms = Math.min(failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (retry - 1), LONGEST_WAIT_MS);
    return retry <= MOST_RETRIES ? { kind: 'wait', ms, retry } : { kind: 'give-up' };
  }
  const repeats = earlier.filter(({ kind }) => kind === failure.kind).length;
  if (failure.kind === 'too-long' && repeats < MOST_TRIMS) return { kind: 'trim', limit: failure.limit };
  if (failure.kind === 'image') {
    const message = newestWithImages(conversation, exchange)?.id;
    if (message) return { kind: 'record', entry: { type: 'drop-images', message } };
  }
  if (repeats > 0) return { kind: 'give-up' };
  if (failure.kind === 'signature') return { kind: 'record', entry: { type: 'retire-thinking' } };
  if (failure.kind === 'cache-refused') return { kind: 'do-without', feature: 'cache' };
  if (failure.kind === 'tools-refused') return { kind: 'do-without', feature: 'tools' };
  return { kind: 'give-up' };
}

/** The server took the older images before, so the newest are the suspects. */
function newestWithImages(conversation: Conversation, current: Exchange): Exchange | undefined {
  const cut = conversation.cutOf(conversation.trim);
  const isSent = (each: Exchange): boolean =>
    each === current ||
    (!current.message.alone && isInContext(each) && (each.turn > cut || each.pinned.user));
  return conversation.exchanges.findLast(
    (each) =>
      isSent(each) && !each.imagesDropped && each.message.attachments.some(({ kind }) => kind === 'image'),
  );
}
