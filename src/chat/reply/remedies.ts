/** What to do about a failed request. Every remedy is bounded, so that a reply always ends. */
import type { RequestImage } from '../../core/prompt/images';
import type { Unstamped } from '../../core/conversation/entries';
import { type Failure, isTransient } from '../../core/failure';
import type { Refusable } from '../models/refusals';

export const MOST_RETRIES = 3;
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
const MOST_TRIMS = 3;
/** The share of the images that is tried next, when a server finds them too many and names no limit. */
const FEWER_IMAGES = 0.8;

export type Remedy =
  | { kind: 'wait'; ms: number; retry: number }
  | { kind: 'trim'; limit?: number }
  | { kind: 'record'; entry: Unstamped }
  | { kind: 'do-without'; feature: Refusable }
  | { kind: 'limit-images'; most: number }
  | { kind: 'limit-output'; most: number }
  | { kind: 'suspect-images'; owner: string }
  | { kind: 'give-up' };

/** `earlier` are the failures that this same round has met already, `images` those that it sent, and `maxOutput` what it asked for. */
export function remedyFor(
  failure: Failure,
  earlier: readonly Failure[],
  images: readonly RequestImage[],
  maxOutput: number,
): Remedy {
  if (isTransient(failure)) {
    const retry = earlier.filter(isTransient).length + 1;
    const ms = failure.retryAfterMs ?? FIRST_WAIT_MS * 2 ** (retry - 1);
    return retry <= MOST_RETRIES && ms <= LONGEST_WAIT_MS ? { kind: 'wait', ms, retry } : { kind: 'give-up' };
  }
  const repeats = earlier.filter(({ kind }) => kind === failure.kind).length;
  if (failure.maxOutput && failure.maxOutput < maxOutput)
    return { kind: 'limit-output', most: failure.maxOutput };
  if (failure.kind === 'too-long' && repeats < MOST_TRIMS) return { kind: 'trim', limit: failure.limit };
  if (failure.kind === 'image') return imageRemedy(failure, images);
  if (repeats > 0) return { kind: 'give-up' };
  if (failure.kind === 'signature') return { kind: 'record', entry: { type: 'retire-thinking' } };
  if (failure.kind === 'cache-refused') return { kind: 'do-without', feature: 'cache' };
  if (failure.kind === 'tools-refused') return { kind: 'do-without', feature: 'tools' };
  if (failure.kind === 'effort-refused') return { kind: 'do-without', feature: 'effort' };
  return { kind: 'give-up' };
}

/** Each of these sends fewer images than the last request did, so they come to an end. */
function imageRemedy({ unsupported, tooMany, limit }: Failure, images: readonly RequestImage[]): Remedy {
  const newest = images.at(-1);
  if (!newest) return { kind: 'give-up' };
  if (unsupported) return { kind: 'do-without', feature: 'images' };
  if (tooMany) {
    const isLimitKnown = limit !== undefined && limit < images.length;
    return { kind: 'limit-images', most: isLimitKnown ? limit : Math.floor(images.length * FEWER_IMAGES) };
  }
  // The server took the older images before, so the newest are the suspects.
  return { kind: 'suspect-images', owner: newest.owner };
}
