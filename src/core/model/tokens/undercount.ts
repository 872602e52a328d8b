/** Finds the requests that a server cut without saying so: they grew, and its count did not. */
import type { Conversation } from '../../conversation/conversation';
import type { Round } from '../../conversation/exchange';
import { setupSize, tokensIn } from './size';
import { inputTokens } from './usage';

const ROUNDS_EXAMINED = 64;
/** On the low side, so that a thrifty tokenizer raises no alarm. */
const MODEST_RATES = { plain: 0.22, dense: 0.5 };
/** A count should grow by at least this share of what the request grew by. */
const LEAST_GROWTH = 0.3;
/** A smaller gap says nothing. */
const LEAST_MISSING_TOKENS = 500;

const cache = new WeakMap<Conversation, { billed: number; rounds: Map<Round, number> }>();

/** Each with the tokens that it should have come to. */
export function undercountedRounds(conversation: Conversation): ReadonlyMap<Round, number> {
  const billed = conversation.billed.length;
  const known = cache.get(conversation);
  if (known?.billed === billed) return known.rounds;
  const rounds = examine(conversation);
  cache.set(conversation, { billed, rounds });
  return rounds;
}

function examine(conversation: Conversation): Map<Round, number> {
  const undercounted = new Map<Round, number>();
  // A chat template may leave the tools out, which loses no message.
  const tools = conversation.setup
    ? tokensIn(setupSize({ ...conversation.setup, system: '' }), MODEST_RATES)
    : 0;
  const lastSound = new Map<string, { estimate: number; count: number }>();
  const signers = new Set<string>();
  for (const round of conversation.billed.slice(-ROUNDS_EXAMINED)) {
    const { start, end } = round;
    const model = `${start.server} ${start.model}`;
    // A server that signs thinking refuses what is too long, and may rightly leave old thinking uncounted.
    if (end?.blocks.some((block) => block.type === 'thinking' && block.signature)) signers.add(model);
    if (!end?.usage || start.bytes === 0 || signers.has(model)) continue;

    const estimate = tokensIn({ bytes: start.bytes, dense: start.dense ?? 0 }, MODEST_RATES);
    const count = inputTokens(end.usage);
    const before = lastSound.get(model) ?? { estimate: tools, count: 0 };
    const [growth, countedGrowth] = [estimate - before.estimate, count - before.count];
    // Providers differ tenfold in what an image costs.
    const hasImage = conversation
      .exchange(start.message)
      ?.message.attachments.some(({ kind }) => kind === 'image');
    if (growth <= 0 || countedGrowth >= growth * LEAST_GROWTH || hasImage)
      lastSound.set(model, { estimate, count });
    else if (growth - countedGrowth >= LEAST_MISSING_TOKENS)
      undercounted.set(round, Math.round(before.count + growth));
  }
  return undercounted;
}
