/** Learns from the server's reported usage how many tokens a byte takes, in ordinary and in dense text. */
import type { Conversation } from '../../conversation/conversation';
import type { Round } from '../../conversation/exchange';
import { utf8Length } from '../../text';
import { DEFAULT_RATES, type Rates } from './size';
import { undercountedRounds } from './undercount';
import { inputTokens } from './usage';

/** What was assumed counts as this many bytes of evidence, so that a tiny request teaches little. */
const PRIOR_BYTES = 2000;
const ROUNDS_LEARNED_FROM = 16;
const LOWEST_RATE = 0.15;
const HIGHEST_RATE = 1.1;

/** Learned from the newest requests that `model` answered in this conversation, the larger ones counting more. */
export function ratesFor(conversation: Conversation, model: string): Rates {
  const undercounted = undercountedRounds(conversation);
  const measured = conversation.billed
    .slice(-ROUNDS_LEARNED_FROM)
    .filter((round) => round.start.bytes > 0 && tokensSent(round) > 0 && !undercounted.has(round));
  const own = measured.filter(({ start }) => start.model === model);
  if (own.length === measured.length) return fit(own, firstGuess(own));
  // Text that was dense for one model is likely to be dense for the next.
  const { plain } = fit(measured, firstGuess(measured));
  return fit(own, ratesAround(Math.max(DEFAULT_RATES.plain, plain)));
}

function tokensSent({ end }: Round): number {
  return end?.usage ? inputTokens(end.usage) : 0;
}

function ratesAround(plain: number): Rates {
  return { plain, dense: Math.max(plain, DEFAULT_RATES.dense) };
}

/**
 * A small request's count is swollen by the server's own preamble, and a reply's by hidden thinking. So the
 * default gives way only as far as requests and replies agree.
 */
function firstGuess(rounds: readonly Round[]): Rates {
  const sum = (of: (round: Round) => number): number => rounds.reduce((total, each) => total + of(each), 0);
  const replied = sum(replyBytes);
  // A reply's last token only ends it.
  const output = sum(({ end }) => Math.max(0, (end?.usage?.output ?? 0) - 1));
  if (replied === 0 || output === 0) return DEFAULT_RATES;
  const guesses = [DEFAULT_RATES.plain, sum(tokensSent) / sum(({ start }) => start.bytes), output / replied];
  return ratesAround(guesses.sort((a, b) => a - b)[1] ?? DEFAULT_RATES.plain);
}

function replyBytes({ end }: Round): number {
  return (end?.blocks ?? []).reduce((sum, block) => {
    if (block.type === 'tool_use') return sum + utf8Length(block.name + JSON.stringify(block.input));
    if (block.type === 'redacted_thinking') return sum + block.data.length;
    return sum + utf8Length(block.type === 'text' ? block.text : block.thinking);
  }, 0);
}

/** The two rates that best explain the counts, by least squares, drawn towards `prior`. */
function fit(rounds: readonly Round[], prior: Rates): Rates {
  if (rounds.length === 0) return prior;
  let plainSquared = PRIOR_BYTES;
  let denseSquared = PRIOR_BYTES;
  let mixed = 0;
  let plainTokens = PRIOR_BYTES * prior.plain;
  let denseTokens = PRIOR_BYTES * prior.dense;
  for (const round of rounds) {
    const { bytes, dense = 0 } = round.start;
    const share = Math.min(1, dense / bytes);
    plainSquared += bytes * (1 - share) ** 2;
    denseSquared += bytes * share ** 2;
    mixed += bytes * share * (1 - share);
    plainTokens += tokensSent(round) * (1 - share);
    denseTokens += tokensSent(round) * share;
  }
  const determinant = plainSquared * denseSquared - mixed ** 2;
  // Dense text that costs less than was assumed must not make ordinary text look cheap.
  const overall =
    rounds.reduce((sum, round) => sum + tokensSent(round), 0) /
    rounds.reduce((sum, { start }) => sum + start.bytes, 0);
  const fitted = (plainTokens * denseSquared - denseTokens * mixed) / determinant;
  const plain = plausible(Math.max(fitted, Math.min(prior.plain, overall)));
  return { plain, dense: Math.max(plain, plausible((denseTokens - plain * mixed) / denseSquared)) };
}

function plausible(rate: number): number {
  return rate > LOWEST_RATE ? Math.min(HIGHEST_RATE, rate) : LOWEST_RATE;
}
