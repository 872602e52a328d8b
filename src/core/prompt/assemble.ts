/**
 * Lines up the pieces of a request and counts them.
 *
 * Each round recorded the fingerprint of the request that it answered. Where the pieces so far have
 * that same fingerprint, nothing before the round has changed: its thinking is still validly signed,
 * and its reported usage is still the true count up to there. So a leave-out, an erasure, a new
 * setup or a damaged file each retires exactly the thinking that it invalidates, with no special case.
 * Neither thinking nor usage holds for another server.
 */
import type { Conversation } from '../conversation/conversation';
import type { Attachment } from '../conversation/entries';
import { type Exchange, isInContext } from '../conversation/exchange';
import type { Addition } from './additions';
import { providerOf } from '../endpoint';
import type { ModelInfo } from '../model/api';
import { fingerprint } from '../fingerprint';
import { type WhyWithheld, withheldImages } from './images';
import { type Piece, piece, textBlocks, withCallsAsText, withoutImages } from './piece';
import { type Cut, handoffPieces, notePieces, type Project, projectPieces } from './preamble';
import { serialiseSetup, type Setup } from './setup';
import { NO_SIZE, type Rates, setupSize, type Size, tokensIn, totalSize } from '../model/tokens/size';
import { piecesOf } from './turns';
import { undercountedRounds } from '../model/tokens/undercount';
import { inputTokens } from '../model/tokens/usage';

export interface PromptParts {
  conversation: Conversation;
  /** The exchange to be answered: the conversation's last, or one that would follow it. */
  exchange: Exchange;
  setup: Setup;
  project: Project | undefined;
  additions: readonly Addition[];
  cut: Cut | undefined;
  thinkingEra: number;
  model: ModelInfo;
}

export interface Assembly {
  pieces: Piece[];
  prefix: string;
  size: Size;
  /** The tokens that the server has counted, and the text that comes after those. */
  countedTokens: number;
  uncounted: Size;
  /** It would end in tool results whose call has lost its thinking, which the API may refuse. */
  openRoundUnsigned: boolean;
  withheldImages: Map<Attachment, WhyWithheld>;
}

export function assemble(promptParts: PromptParts): Assembly {
  const { conversation, exchange, setup, project, cut, model } = promptParts;
  const size = setupSize(setup);
  const assembly: Assembly = {
    pieces: [],
    prefix: fingerprint(serialiseSetup(setup)),
    size,
    countedTokens: 0,
    uncounted: size,
    openRoundUnsigned: false,
    withheldImages: withheldImages(conversation, conversation.cutOf(cut), model, exchange),
  };
  const { alone } = exchange.message;
  if (!alone) {
    const preamble = [
      ...projectPieces(project),
      ...handoffPieces(conversation),
      ...notePieces(conversation, cut),
    ];
    for (const each of preamble) add(assembly, withoutImages(each, assembly.withheldImages));
  }
  const earlier = alone ? [] : conversation.exchanges.slice(conversation.cutOf(cut), exchange.turn - 1);
  const additions = alone ? [] : [...promptParts.additions];
  const earlyServer = firstServer(conversation, model);
  const addUpTo = (time: number): void => {
    for (let next = additions[0]; next && next.at <= time; next = additions[0]) {
      add(assembly, next.piece);
      additions.shift();
    }
  };
  let toldDate = '';
  for (const each of [...earlier.filter(isInContext), exchange]) {
    const { date } = each.sent;
    if (date && date !== toldDate) add(assembly, datePiece(date));
    toldDate = date || toldDate;
    addExchange(assembly, each, promptParts, earlyServer, addUpTo);
  }
  return assembly;
}

/** `margin` enlarges the part that is only estimated. */
export function tokensOf({ countedTokens, uncounted }: Assembly, rates: Rates, margin = 1): number {
  return countedTokens + tokensIn(uncounted, rates) * margin;
}

export function datePiece(date: string): Piece {
  return piece('user', 'Date', textBlocks(`[Today is ${date}.]`));
}

function addExchange(
  assembly: Assembly,
  exchange: Exchange,
  promptParts: PromptParts,
  earlyServer: string | undefined,
  addUpTo: (time: number) => void,
): void {
  const { conversation, thinkingEra, model, setup } = promptParts;
  const attempt = exchange === promptParts.exchange ? exchange.rounds : undefined;
  const { asked, rounds } = piecesOf(conversation, exchange, attempt);
  // A failed request carried nothing to the model, so what was added since then goes with the next.
  const askedAt = rounds.flatMap(({ round, said }) => (said ? round.start.at : []));
  askedAt.push(attempt ? Infinity : exchange.message.at);
  addUpTo(askedAt.shift() ?? 0);
  add(assembly, withoutImages(asked, assembly.withheldImages));
  assembly.openRoundUnsigned = false;
  for (const { round, said, thoughtAndSaid, results } of rounds) {
    if (!said) continue;
    if (results && setup.tools.length === 0) {
      for (const each of [said, results]) add(assembly, withCallsAsText(each));
      addUpTo(askedAt.shift() ?? 0);
      continue;
    }
    // Behind one OpenAI-compatible gateway, each model may be another maker's.
    const isOpenAi = providerOf(model.server) === 'openai';
    const isSameServer =
      (round.start.server ?? earlyServer) === model.server && (!isOpenAi || round.start.model === model.id);
    const isRetired = !isSameServer || round.thinkingEra !== thinkingEra;
    const isUnchanged = !isRetired && round.start.prefix === assembly.prefix;
    // What those servers hand back is not bound to the turns before it, and some refuse a call without it.
    const keepsThinking = isOpenAi ? !isRetired : isUnchanged;
    add(assembly, (keepsThinking && thoughtAndSaid) || said);
    if (results && (!isSameServer || (thoughtAndSaid && !keepsThinking))) assembly.openRoundUnsigned = true;

    const usage = round.end?.outcome.kind === 'done' ? round.end.usage : undefined;
    if (
      isUnchanged &&
      usage &&
      inputTokens(usage) > 0 &&
      round.start.model === model.id &&
      !undercountedRounds(conversation).has(round)
    ) {
      assembly.countedTokens = inputTokens(usage) + usage.output;
      assembly.uncounted = NO_SIZE;
    }
    if (!results) continue;
    add(assembly, results);
    addUpTo(askedAt.shift() ?? 0);
  }
}

/** Rounds from before servers were recorded are taken for those of the first Messages server that came after. */
function firstServer(conversation: Conversation, model: ModelInfo): string | undefined {
  const first = conversation.billed.find(({ start }) => start.server)?.start.server;
  const server = first ?? model.server;
  return providerOf(server) === 'anthropic' ? server : undefined;
}

function add(assembly: Assembly, next: Piece): void {
  if (next.isEmpty) return;
  assembly.pieces.push(next);
  assembly.prefix = fingerprint(assembly.prefix + next.hash);
  assembly.size = totalSize([assembly.size, next]);
  assembly.uncounted = totalSize([assembly.uncounted, next]);
}
