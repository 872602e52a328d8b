/** Whether a request needs a trim, and how much room the trim has. `chooseCut` then fills that room. */
import type { EntryOf, Unstamped } from '../conversation/entries';
import { awaitsTools, isInContext } from '../conversation/exchange';
import { type Assembly, datePiece, type PromptParts, tokensOf } from '../prompt/assemble';
import { chooseCut, NO_CUT } from './cut';
import { limitsFor } from '../model/tokens/limits';
import { fixedSize } from '../prompt/overflow';
import type { RequestInputs } from '../prompt/request-inputs';
import { pinnedImages } from '../prompt/preamble';
import { joinTurns } from '../prompt/request';
import { attachmentSize, ESTIMATE_MARGIN, type Rates, totalSize, weightOf } from '../model/tokens/size';
import { isLongerThan, QUICK_TO_PLAN } from './long';
import { isNoteStale, markNoteCurrent } from './stale-note';

/** A trim that is wanted although the request seems to fit. */
export type TrimDemand = { cause: 'user' } | { cause: 'server'; limit?: number };

type TrimEntry = Unstamped<EntryOf<'trim'>>;
/** `deferred`: a trim may be due, and choosing it would take too long here. */
export type TrimDecision = { kind: 'none' | 'impossible' | 'deferred' } | { kind: 'trim'; entry: TrimEntry };

interface TrimInputs {
  promptParts: PromptParts;
  /** The request as it would be with no new trim. */
  assembly: Assembly;
  requestInputs: RequestInputs;
  rates: Rates;
  demand?: TrimDemand;
  mayDefer: boolean;
}

/** The share of the budget that the user's goals and rules have ahead of any exchange. */
const RULE_SHARE = 0.2;
/** The share of a refused request, or of the limit that the server named, that is tried next. */
const AFTER_REFUSAL = 0.8;
/** The same share, where the first would leave the user's rules no room. */
const AFTER_REFUSAL_FOR_RULES = 0.98;
/** Trim Context Now is asked for to make a difference. */
const ON_DEMAND = 0.5;

export function decideTrim({
  promptParts,
  assembly,
  requestInputs,
  rates,
  demand,
  mayDefer,
}: TrimInputs): TrimDecision {
  const { conversation, exchange } = promptParts;
  const { settings, model } = requestInputs;
  const { budget } = limitsFor(settings, model);
  const tokens = tokensOf(assembly, rates, ESTIMATE_MARGIN);
  if (exchange.message.alone) return { kind: tokens > budget ? 'impossible' : 'none' };

  const last = conversation.trim;
  const maxMessages = settings['context.maxMessages'];
  const target = `${model.server} ${model.id}`;
  const wasRefusedByOther = last?.refusedBy
    ? last.refusedBy !== target
    : (last?.ceiling?.model ?? model.id) !== model.id;
  const hasGrown =
    !!last?.through &&
    (wasRefusedByOther || (requestInputs.modelIsDescribed && limitsHaveGrown(last, budget, maxMessages)));
  const keptCeiling = hasGrown || wasRefusedByOther ? undefined : last?.ceiling;
  const ceiling =
    demand?.cause === 'server' && demand.limit
      ? { model: model.id, tokens: Math.floor(demand.limit * AFTER_REFUSAL) }
      : keptCeiling;
  const refusedAt = demand?.cause === 'server' ? tokens * AFTER_REFUSAL : Infinity;
  const limit = Math.min(budget, ceiling?.tokens ?? Infinity, refusedAt);
  // Tool rounds may pass the cap: a trim in mid-reply would make the reply begin again.
  const isMidReply = exchange.rounds.some(awaitsTools);
  const isCapped = maxMessages > 0 && !isMidReply;
  const hasTooManyMessages = isCapped && joinTurns(assembly.pieces).length > maxMessages;
  // Try again on an exchange that a later, since erased, one had pushed behind the cut.
  const isBehindCut = conversation.cutOf(last) >= exchange.turn;
  const fits = !demand && tokens <= limit && !hasTooManyMessages && !hasGrown && !isBehindCut;
  const policy = settings['context.policy'];
  if (fits && (isMidReply || policy === 'recent' || !isNoteStale(conversation, exchange)))
    return { kind: 'none' };

  // The server's count may show the text to be denser than the learned rates say.
  const density = Math.max(rates.plain * ESTIMATE_MARGIN, tokens / weightOf(assembly.size, rates));
  const room = roomFor(promptParts, rates, density);
  const trimTo = settings['context.trimTo'];
  const messageRoom = (share: number): number =>
    maxMessages > 0 ? Math.max(0, Math.floor(maxMessages * share) - 1) : Infinity;
  const ruleBytes = (budget * RULE_SHARE) / rates.plain;
  const options = { end: exchange.turn - 1, policy, rates, ruleBytes, atLeast: 0 };
  const mustAdvance = !!demand || (tokens > limit && !hasGrown);
  const cutWithin = (most: number): ReturnType<typeof chooseCut> =>
    chooseCut(conversation, {
      ...options,
      roomBytes: Math.min(
        room(limit * trimTo),
        demand?.cause === 'user' ? room(tokens) * ON_DEMAND : Infinity,
        // A note that is only made again does not undo a trim that the user asked for.
        fits && last?.cause === 'user' ? room(tokens) : Infinity,
      ),
      hardRoomBytes: room(most),
      roomMessages: messageRoom(trimTo),
      atLeast: mustAdvance || fits ? conversation.cutOf(last) + Number(mustAdvance) : 0,
    });
  const fitsWhole = (): boolean => {
    const whole = { roomBytes: room(limit), hardRoomBytes: room(limit), roomMessages: messageRoom(1) };
    const cut = chooseCut(conversation, { ...options, ...whole, policy: 'recent' });
    return cut.kind === 'cut' && cut.through === null;
  };

  const impossible = { kind: fits ? 'none' : 'impossible' } as const;
  if (room(budget) < 0) return impossible;
  if (mayDefer && isLongerThan(conversation, QUICK_TO_PLAN)) return { kind: 'deferred' };
  let cut = hasGrown && !demand && fitsWhole() ? NO_CUT : cutWithin(limit);
  if (cut.kind === 'cut' && cut.crowded && limit < budget)
    cut = cutWithin(Math.min(budget, (limit / AFTER_REFUSAL) * AFTER_REFUSAL_FOR_RULES));
  // A ceiling is a guess. It never stands between the user and a request that is within the budget.
  if (cut.kind === 'pins-too-large' && limit < budget) cut = cutWithin(budget);
  if (cut.kind === 'pins-too-large') return impossible;

  const { through, quotes, newestCut, missingRules, crowded } = cut;
  const isSame =
    through === (last?.through ?? null) && JSON.stringify(quotes) === JSON.stringify(last?.quotes ?? []);
  if (isSame && fits && !crowded) markNoteCurrent(conversation);
  // Over the budget, even the same cut helps: a trim retires the thinking.
  if (isSame && !hasGrown && tokens <= budget) return { kind: 'none' };
  const excess = hasTooManyMessages && tokens <= limit ? 'messages' : 'budget';
  const cause = demand?.cause ?? (fits && last ? last.cause : excess);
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
      ...((ceiling || cause === 'server') && { refusedBy: target }),
      ...(newestCut && { newestCut }),
      ...(missingRules > 0 && { missingRules }),
      ...(crowded && { crowded }),
    },
  };
}

function limitsHaveGrown(last: EntryOf<'trim'>, budget: number, maxMessages: number): boolean {
  return budget > last.budget || (maxMessages || Infinity) > (last.maxMessages || Infinity);
}

/** Gives the bytes that a request of so many tokens leaves for the note and the earlier exchanges. */
function roomFor(promptParts: PromptParts, rates: Rates, density: number): (tokens: number) => number {
  const { conversation, exchange } = promptParts;
  const images = pinnedImages(conversation, exchange.turn - 1).map(attachmentSize);
  const sentSoFar = conversation.exchanges.slice(conversation.cutOf(conversation.trim)).filter(isInContext);
  const days = Math.min(new Set(sentSoFar.map(({ sent }) => sent.date)).size, MOST_DAYS_RESERVED);
  const taken =
    weightOf(totalSize([fixedSize(promptParts), ...images]), rates) +
    days * datePiece(exchange.sent.date).bytes;
  return (tokens) => Math.floor(tokens / density) - taken;
}

/** Each change of date costs a line. Beyond this many, the room that `trimTo` leaves covers them. */
const MOST_DAYS_RESERVED = 3;
