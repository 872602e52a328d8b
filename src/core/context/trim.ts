/** Whether a request needs a trim, and how much room the trim has. `chooseCut` then fills that room. */
import type { EntryOf, Unstamped } from '../conversation/entries';
import { awaitsTools, isInContext } from '../conversation/exchange';
import { type Assembly, datePiece, type Ingredients } from './assemble';
import { chooseCut } from './cut';
import { limitsFor } from './limits';
import { fixedBytes } from './overflow';
import type { Circumstances } from './plan';
import { pinnedImages } from './preamble';
import { joinTurns } from './request';
import { attachmentBytes } from './size';

/** A trim that is wanted although the request seems to fit. */
export type TrimDemand = { cause: 'user' } | { cause: 'server'; limit?: number };

type TrimEntry = Unstamped<EntryOf<'trim'>>;
export type TrimDecision = { kind: 'none' } | { kind: 'impossible' } | { kind: 'trim'; entry: TrimEntry };

interface Situation {
  ingredients: Ingredients;
  /** The request as it would be with no new trim. */
  assembly: Assembly;
  circumstances: Circumstances;
  /** Tokens per byte. */
  ratio: number;
  demand?: TrimDemand;
}

/** What is only estimated is taken as a little larger, so that a miss stays within the budget. */
export const ESTIMATE_MARGIN = 1.05;
/** The share of a refused request, or of the limit that the server named, that is tried next. */
const AFTER_REFUSAL = 0.8;
/** Trim Context Now is asked for to make a difference. */
const ON_DEMAND = 0.5;

export function decideTrim({ ingredients, assembly, circumstances, ratio, demand }: Situation): TrimDecision {
  const { conversation, exchange } = ingredients;
  const { settings, model } = circumstances;
  const { budget } = limitsFor(settings, model);
  const tokens = assembly.countedTokens + assembly.uncountedBytes * ratio * ESTIMATE_MARGIN;
  if (exchange.message.alone) return { kind: tokens > budget ? 'impossible' : 'none' };

  const last = conversation.trim;
  const maxMessages = settings['context.maxMessages'];
  const hasGrown =
    circumstances.modelIsDescribed && !!last?.through && limitsHaveGrown(last, budget, maxMessages);
  const keptCeiling = !hasGrown && last?.ceiling?.model === model.id ? last.ceiling : undefined;
  const ceiling =
    demand?.cause === 'server' && demand.limit
      ? { model: model.id, tokens: Math.floor(demand.limit * AFTER_REFUSAL) }
      : keptCeiling;
  const refusedAt = demand?.cause === 'server' ? tokens * AFTER_REFUSAL : Infinity;
  const limit = Math.min(budget, ceiling?.tokens ?? Infinity, refusedAt);
  // Tool rounds may pass the cap: a trim in mid-reply would make the reply begin again.
  const isCapped = maxMessages > 0 && !exchange.rounds.some(awaitsTools);
  const hasTooManyMessages = isCapped && joinTurns(assembly.pieces).length > maxMessages;
  // Try again on an exchange that a later, since erased, one had pushed behind the cut.
  const isBehindCut = conversation.cutOf(last) >= exchange.turn;
  if (!demand && tokens <= limit && !hasTooManyMessages && !hasGrown && !isBehindCut) return { kind: 'none' };

  // The server's count may show the text to be denser than the learned ratio says.
  const density = Math.max(ratio * ESTIMATE_MARGIN, tokens / assembly.bytes);
  const room = roomFor(ingredients, density);
  const trimTo = settings['context.trimTo'];
  const messageRoom = (share: number): number =>
    maxMessages > 0 ? Math.max(0, Math.floor(maxMessages * share) - 1) : Infinity;
  const options = { end: exchange.turn - 1, policy: settings['context.policy'], atLeast: 0 };
  const cutWithin = (most: number): ReturnType<typeof chooseCut> =>
    chooseCut(conversation, {
      ...options,
      roomBytes: Math.min(
        room(limit * trimTo),
        demand?.cause === 'user' ? room(tokens) * ON_DEMAND : Infinity,
      ),
      hardRoomBytes: room(most),
      roomMessages: messageRoom(trimTo),
      atLeast: demand || (tokens > limit && !hasGrown) ? conversation.cutOf(last) + 1 : 0,
    });
  const fitsWhole = (): boolean => {
    const whole = { roomBytes: room(limit), hardRoomBytes: room(limit), roomMessages: messageRoom(1) };
    const cut = chooseCut(conversation, { ...options, ...whole, policy: 'recent' });
    return cut.kind === 'cut' && cut.through === null;
  };

  if (room(budget) < 0) return { kind: 'impossible' };
  let cut = hasGrown && !demand && fitsWhole() ? NO_CUT : cutWithin(limit);
  // A ceiling is a guess. It never stands between the user and a request that is within the budget.
  if (cut.kind === 'pins-too-large' && limit < budget) cut = cutWithin(budget);
  if (cut.kind === 'pins-too-large') return { kind: 'impossible' };

  const { through, quotes, newestCut } = cut;
  const isSame =
    through === (last?.through ?? null) && JSON.stringify(quotes) === JSON.stringify(last?.quotes ?? []);
  // Over the budget, even the same cut helps: a trim retires the thinking.
  if (isSame && !hasGrown && tokens <= budget) return { kind: 'none' };
  const cause = demand?.cause ?? (hasTooManyMessages && tokens <= limit ? 'messages' : 'budget');
  const sizes = { budget, maxMessages, tokensBefore: Math.round(tokens), tokensAfter: 0 };
  return {
    kind: 'trim',
    entry: {
      type: 'trim',
      through,
      quotes,
      cause,
      ...sizes,
      ...(ceiling && { ceiling }),
      ...(newestCut && { newestCut }),
    },
  };
}

const NO_CUT: ReturnType<typeof chooseCut> = { kind: 'cut', through: null, quotes: [], newestCut: false };

function limitsHaveGrown(last: EntryOf<'trim'>, budget: number, maxMessages: number): boolean {
  return budget > last.budget || (maxMessages || Infinity) > (last.maxMessages || Infinity);
}

/** Gives the bytes that a request of so many tokens leaves for the note and the earlier exchanges. */
function roomFor(ingredients: Ingredients, density: number): (tokens: number) => number {
  const { conversation, exchange } = ingredients;
  const images = pinnedImages(conversation, exchange.turn - 1).reduce(
    (sum, image) => sum + attachmentBytes(image),
    0,
  );
  const sentSoFar = conversation.exchanges.slice(conversation.cutOf(conversation.trim)).filter(isInContext);
  const days = Math.min(new Set(sentSoFar.map(({ sent }) => sent.date)).size, MOST_DAYS_RESERVED);
  const taken = fixedBytes(ingredients) + images + days * datePiece(exchange.sent.date).bytes;
  return (tokens) => Math.floor(tokens / density) - taken;
}

/** Each change of date costs a line. Beyond this many, the room that `trimTo` leaves covers them. */
const MOST_DAYS_RESERVED = 3;
