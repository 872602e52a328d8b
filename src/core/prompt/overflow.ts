/** The part of a request that no trim can shrink, and what to tell the user when it is too large. */
import { excerpt, formatCount } from '../text';
import { datePiece, type PromptParts } from './assemble';
import type { Limits } from '../model/tokens/limits';
import { messageSize, type Pin, pinsOf } from './pins';
import { handoffPieces, projectPieces } from './preamble';
import {
  attachmentSize,
  ESTIMATE_MARGIN,
  type Rates,
  setupSize,
  type Size,
  textSize,
  tokensIn,
  totalSize,
} from '../model/tokens/size';
import { piecesOf } from './turns';

type Fixed = Pick<PromptParts, 'conversation' | 'exchange' | 'setup' | 'project' | 'additions'>;

/** A reply that has less room than this is not worth advising. */
const SHORTEST_REPLY_TOKENS = 1024;

/** The setup, the project's instructions, the handoff, the additions, and the exchange that is being answered. */
export function fixedSize({ conversation, exchange, setup, project, additions }: Fixed): Size {
  const { asked, rounds } = piecesOf(conversation, exchange, exchange.rounds);
  return totalSize([
    setupSize(setup),
    ...(exchange.message.alone
      ? []
      : [...projectPieces(project), ...handoffPieces(conversation), ...additions.map(({ piece }) => piece)]),
    datePiece(exchange.sent.date),
    asked,
    ...rounds.flatMap(({ said, results }) => [said ?? [], results ?? []].flat()),
  ]);
}

/** Names the largest of the parts that cannot be trimmed, the limit that binds, and the ways out. */
export function explainOverflow(promptParts: Fixed, limits: Limits, rates: Rates): string {
  const { conversation, exchange, setup, project } = promptParts;
  const count = (size: Size): number => tokensIn(size, rates) * ESTIMATE_MARGIN;
  const { message } = exchange;
  const pins = (message.alone ? [] : pinsOf(conversation))
    .map((pin) => ({ pin, tokens: count(messageSize(pin)) }))
    .sort((one, other) => other.tokens - one.tokens);
  const sum = (some: typeof pins): number => some.reduce((total, { tokens }) => total + tokens, 0);
  const largestPin =
    pins[0] && `The largest is ${describePin(pins[0].pin)}, with about ${formatCount(pins[0].tokens)}. `;
  const messageTokens = count(messageSize(message));
  const bulk = message.attachments.find((each) => count(attachmentSize(each)) > messageTokens / 2);
  const parts = [
    {
      subject: 'This message takes',
      tokens: messageTokens,
      remedy: bulk ? `Remove ${excerpt(bulk.name, 60)} from it` : 'Shorten it',
    },
    { subject: 'The pins take', tokens: sum(pins), remedy: `${largestPin}Unpin one` },
    {
      subject: 'The handoff takes',
      tokens: message.alone ? 0 : count(textSize(conversation.handoff?.text ?? '')),
      remedy: 'Shorten or delete it',
    },
    {
      subject: 'The project instructions take',
      tokens: message.alone ? 0 : count(textSize(project?.text ?? '')),
      remedy: 'Start a new conversation',
    },
    {
      subject: 'Your notes and attached conversations take',
      tokens: message.alone ? 0 : count(totalSize(promptParts.additions.map(({ piece }) => piece))),
      remedy: 'Take one back',
    },
    {
      subject: 'The system prompt takes',
      tokens: count(textSize(setup.system)),
      remedy: 'Shorten cairn.instructions',
    },
  ];
  const { subject, tokens, remedy } = parts.reduce((largest, part) =>
    part.tokens > largest.tokens ? part : largest,
  );
  const total = count(fixedSize(promptParts)) + sum(pins.filter(({ pin }) => pin.turn !== undefined));
  const { limit, wayOut } = bindingLimit(total, limits);
  return (
    `${subject} about ${formatCount(tokens)} tokens. With the ${formatCount(total - tokens)} others that must be sent, ` +
    `that does not fit ${limit}. ${remedy}, or ${wayOut}.`
  );
}

/** A larger budget helps only if the window has room for what is `needed`. */
function bindingLimit(needed: number, limits: Limits): { limit: string; wayOut: string } {
  const { budget, windowRoom, maxOutput, setBudget, windowFrom } = limits;
  if (budget < windowRoom && needed <= windowRoom)
    return { limit: `the limit of ${formatCount(budget)} tokens`, wayOut: 'raise cairn.context.maxTokens' };
  const window = windowRoom + maxOutput;
  const replyRoom = Math.floor(window - needed);
  const ways = ['choose a model with a larger window'];
  if (windowFrom === 'answer') ways.push('run Set Context Window if this one takes more');
  if (windowFrom === 'setting') ways.push('raise cairn.context.window if this one takes more');
  if (replyRoom >= SHORTEST_REPLY_TOKENS && replyRoom < maxOutput)
    ways.push(`lower cairn.maxOutputTokens to ${formatCount(replyRoom)}`);
  const also = needed > setBudget ? `. It is also over your budget of ${formatCount(setBudget)} tokens` : '';
  return {
    limit: `the model's window of ${formatCount(window)} tokens, of which ${formatCount(maxOutput)} are kept for the reply`,
    wayOut: ways.join(', or ') + also,
  };
}

function describePin({ speaker, turn, text }: Pin): string {
  const place = turn === undefined ? 'carried by the handoff' : `in turn ${turn}`;
  return `${speaker === 'user' ? 'your message' : 'the reply'} ${place} ("${excerpt(text, 40)}")`;
}
