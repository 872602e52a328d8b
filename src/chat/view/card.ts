/** The words of the restart card: why it came, what a restart gains, and after a break, a recap. */
import { openCard, taggedCause, turnOffLabel } from '../../core/advice/advice';
import { Conversation } from '../../core/conversation/conversation';
import type { Signal } from '../../core/conversation/entries';
import { recapOf } from '../../core/handoff/recap';
import type { RequestInputs } from '../../core/prompt/request-inputs';
import { costOf } from '../../core/model/tokens/cost';
import type { Settings } from '../../core/settings';
import { formatCount } from '../../core/text';
import type { Status } from '../../protocol/view';
import type { Session } from '../session/session';
import type { MeterReading } from './meter';

/** The size of a brief is a guess, so a smaller gain than this may be none. */
const LEAST_GAIN = { tokens: 500, share: 0.2 };
const CACHE_MS: Record<Settings['cache'], number> = { '1h': 3_600_000, '5m': 300_000, off: 0 };

const WHY: Partial<Record<Signal, string>> = {
  size: 'Models follow a short brief better than a long conversation.',
  stuck: 'Without the failed attempts in view, a model often finds another way.',
  topic: 'The new topic and your pins can go on without the rest.',
  branch: 'Another branch often means another task.',
  idle: 'After a break, a short brief is a good place to start.',
};

export function cardOf(
  { conversation, adviser, inputs }: Session,
  { meter, tokensAfterRestart }: MeterReading,
): Status['card'] {
  const card = openCard(conversation);
  if (!card) return null;
  const cause = taggedCause(conversation, card);
  const canMove = card.signal === 'topic' && cause !== undefined;
  const gain = meter.tokens - tokensAfterRestart;
  const gains = !canMove && gain >= Math.max(LEAST_GAIN.tokens, meter.tokens * LEAST_GAIN.share);
  const backAt = card.signal === 'idle' ? card.at : adviser.backFromBreakAt;
  return {
    reason: cause?.reason ?? card.reason,
    why: `${WHY[card.signal] ?? 'A piece of work is done, so this is a good moment to start afresh.'} Nothing is lost: this conversation stays in your history.`,
    ...(gains && {
      saving: `Each message sends ${roughly(meter.tokens)} tokens now, about ${roughly(tokensAfterRestart)} after`,
    }),
    ...(canMove && { canMove }),
    ...(backAt !== undefined && {
      recap: {
        ...recapOf(conversation),
        cost: costOfResuming(meter.tokens, backAt - conversation.activeAt, inputs.current()),
      },
    }),
    turnOffLabel: turnOffLabel(card.signal),
  };
}

function costOfResuming(tokens: number, idleMs: number, requestInputs: RequestInputs): string {
  const { settings } = requestInputs;
  const sends = `sends about ${roughly(tokens)} tokens`;
  if (idleMs < CACHE_MS[settings.cache]) return `Your next message ${sends}.`;
  const dollars = uncachedCost(tokens, requestInputs);
  const price =
    dollars === undefined
      ? ''
      : dollars < 0.01
        ? ', for less than $0.01'
        : `, for about $${dollars.toFixed(2)}`;
  return `${settings.cache === 'off' ? 'Your' : 'The cache is cold, so your'} next message ${sends} afresh${price}.`;
}

function uncachedCost(tokens: number, { settings: { cache }, model }: RequestInputs): number | undefined {
  const usage = {
    input: 0,
    cacheRead: 0,
    cacheWrite: 0,
    output: 0,
    [cache === 'off' ? 'input' : 'cacheWrite']: tokens,
  };
  const { id, server, price } = model;
  const { billed } = new Conversation([
    { type: 'brief-request', id: 'next', at: 0, model: id, server, price, usage },
  ]);
  return costOf(billed, cache).dollars;
}

export function roughly(tokens: number): string {
  return formatCount(Number(tokens.toPrecision(2)));
}
