/** An exchange as the turns of a request. Whatever was stopped, failed or lost, they are valid. */
import type { Conversation } from '../conversation/conversation';
import type { Block, ToolCall, ToolResult } from '../conversation/entries';
import {
  awaitsTools,
  type Exchange,
  isInContext,
  receivedBlocks,
  type Round,
  standingRounds,
} from '../conversation/exchange';
import { isImported, maskedBlock, maskedText } from '../conversation/masked';
import { recalledText, recallText } from '../recall/render';
import { nameOfAnswer, reportText } from './edit-report';
import { isBlank } from '../text';
import type { PromptBlock } from '../model/api';
import { attachmentBlocks, type Piece, piece, textBlocks } from './piece';
import { BLOCK_OVERHEAD_BYTES, DEFAULT_RATES, totalSize, weightOf } from '../model/tokens/size';

export interface RoundPieces {
  readonly round: Round;
  /** What the assistant said, without thinking. Absent if it said nothing that can be sent. */
  readonly said?: Piece;
  /** The same with its signed thinking, if it has any. */
  readonly thoughtAndSaid?: Piece;
  readonly results?: Piece;
}

export interface ExchangePieces {
  readonly asked: Piece;
  readonly rounds: readonly RoundPieces[];
}

const UNANSWERED_CALL = 'This call was not run.';
const cache = new WeakMap<Exchange, { revision: number; rounds: readonly Round[]; turns: ExchangePieces }>();

/** For the exchange that is being answered, pass the `rounds` of the present attempt. */
export function piecesOf(
  conversation: Conversation,
  exchange: Exchange,
  rounds: readonly Round[] = standingRounds(exchange),
): ExchangePieces {
  const cached = cache.get(exchange);
  if (cached?.revision === exchange.revision && cached.rounds === rounds) return cached.turns;
  const turns = {
    asked: piece('user', askedLabel(exchange), askedBlocks(conversation, exchange), maskFor(exchange)),
    rounds: rounds.map((round) => roundPieces(conversation, exchange, round)),
  };
  if (dependsOnItselfAlone(exchange, rounds))
    cache.set(exchange, { revision: exchange.revision, rounds, turns });
  return turns;
}

/** The room that it takes after a trim, which retires its thinking. */
export function weighExchange(
  conversation: Conversation,
  exchange: Exchange,
  rates = DEFAULT_RATES,
): { bytes: number; messages: number } {
  if (!isInContext(exchange)) return { bytes: 0, messages: 0 };
  const { asked, rounds } = piecesOf(conversation, exchange);
  const pieces = [asked, ...rounds.flatMap(({ said, results }) => [said ?? [], results ?? []].flat())];
  const wrapping = pieces.reduce((sum, { blocks }) => sum + blocks.length * BLOCK_OVERHEAD_BYTES, 0);
  return { bytes: weightOf(totalSize(pieces), rates) + wrapping, messages: pieces.length };
}

/** A tool result's text, as the model gets it now. */
export function resultText(
  conversation: Conversation,
  result: ToolResult,
  sources = conversation.sources,
): string {
  return result.quotes ? recallText(conversation, result, sources) : result.text;
}

/** References to other exchanges, and text that is still arriving, change without a new revision. */
function dependsOnItselfAlone({ sent, recalled }: Exchange, rounds: readonly Round[]): boolean {
  const settled = ({ end, results = [] }: Round): boolean => !!end && !results.some(({ quotes }) => quotes);
  return sent.applied.length === 0 && !sent.edits && !recalled && rounds.every(settled);
}

function maskFor(exchange: Exchange): ((block: PromptBlock) => PromptBlock) | undefined {
  if (!isImported(exchange)) return undefined;
  return (block) => {
    if (block.type === 'image') return block;
    if (block.type === 'tool_result') return { ...block, text: maskedText(exchange, block.text) };
    return maskedBlock(exchange, block);
  };
}

function askedLabel({ turn, message }: Exchange): string {
  const active = message.attachments.find((each) => each.kind === 'text' && each.offered);
  return `Turn ${turn}: you${active ? `, with ${active.name} from the editor` : ''}`;
}

function askedBlocks(conversation: Conversation, exchange: Exchange): PromptBlock[] {
  const applied = exchange.sent.applied.flatMap(({ message, where }) => {
    const fulfilled = conversation.exchange(message);
    if (!fulfilled?.applied || !isInContext(fulfilled)) return [];
    return textBlocks(`[The user applied ${nameOfAnswer(fulfilled)} in ${where}. Do not make it again.]`);
  });
  const attached = exchange.message.attachments.flatMap(attachmentBlocks);
  const passages = textBlocks(recalledText(conversation, exchange.recalled ?? []));
  const edits = (exchange.sent.edits ?? []).flatMap((report) => textBlocks(reportText(conversation, report)));
  const earlier = exchange.appliedEarlier?.join(', ');
  const again = earlier
    ? textBlocks(`[The user applied an earlier answer to this in ${earlier}, and asks for another.]`)
    : [];
  return [...applied, ...edits, ...again, ...passages, ...attached, ...textBlocks(exchange.message.text)];
}

function roundPieces(conversation: Conversation, exchange: Exchange, round: Round): RoundPieces {
  const outcome = round.end?.outcome.kind;
  if (outcome === 'failed') return { round };
  const withCalls = awaitsTools(round);
  const blocks = receivedBlocks(round).filter((block) =>
    block.type === 'text' ? !isBlank(block.text) : block.type !== 'tool_use' || withCalls,
  );
  const spoken = blocks.filter((block) => !isThinking(block));
  if (spoken.length === 0) return { round };

  const label = `Turn ${exchange.turn}: assistant`;
  const isSigned = blocks.every((block) => block.type !== 'thinking' || block.signature !== '');
  const keepsThinking = outcome === 'done' && isSigned && spoken.length < blocks.length;
  const results = spoken.flatMap((block) =>
    block.type === 'tool_use' ? resultBlock(conversation, round, block) : [],
  );
  // What a server answered here goes back as it came, or its signatures would not hold.
  const mask = round.start.bytes === 0 ? maskFor(exchange) : undefined;
  return {
    round,
    said: piece('assistant', label, spoken, mask),
    thoughtAndSaid: keepsThinking ? piece('assistant', label, blocks, mask) : undefined,
    results: withCalls ? piece('user', `Turn ${exchange.turn}: tool results`, results, mask) : undefined,
  };
}

function isThinking(block: Block): boolean {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

function resultBlock(conversation: Conversation, round: Round, call: ToolCall): PromptBlock {
  const result = round.results?.find((each) => each.call === call.id);
  const text = result ? resultText(conversation, result) : UNANSWERED_CALL;
  return {
    type: 'tool_result',
    call: call.id,
    text: isBlank(text) ? '(empty)' : text.toWellFormed(),
    isError: !result || !!result.isError,
  };
}
