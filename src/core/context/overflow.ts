/** The part of a request that no trim can shrink, and what to tell the user when it is too large. */
import { excerpt, formatCount } from '../text';
import { datePiece, type Ingredients } from './assemble';
import { bytesOfMessage, type Pin, pinsOf } from './pins';
import { handoffPieces, projectPieces } from './preamble';
import { setupBytes } from './setup';
import { turnsOf } from './turns';

type Fixed = Pick<Ingredients, 'conversation' | 'exchange' | 'setup' | 'project'>;

/** The setup, the project's instructions, the handoff, and the exchange that is being answered. */
export function fixedBytes({ conversation, exchange, setup, project }: Fixed): number {
  const { asked, rounds } = turnsOf(conversation, exchange);
  const pieces = [
    ...(exchange.message.alone ? [] : [...projectPieces(project), ...handoffPieces(conversation)]),
    datePiece(exchange.sent.date),
    asked,
    ...rounds.flatMap(({ said, results }) => [said ?? [], results ?? []].flat()),
  ];
  return pieces.reduce((sum, { bytes }) => sum + bytes, setupBytes(setup));
}

/** Names whichever is the greater cause: the pins, or the message itself. */
export function explainOverflow(ingredients: Fixed, budget: number, ratio: number): string {
  const { conversation, exchange } = ingredients;
  const tokens = (bytes: number): string => formatCount(bytes * ratio);
  const own = bytesOfMessage(exchange.message);
  const pins = exchange.message.alone ? [] : pinsOf(conversation);
  const pinned = pins.reduce((sum, pin) => sum + bytesOfMessage(pin), 0);
  const limit = `the limit of ${formatCount(budget)} tokens`;
  const [largest] = pins.toSorted((one, other) => bytesOfMessage(other) - bytesOfMessage(one));
  if (largest && pinned > own) {
    return (
      `The pins take about ${tokens(pinned)} tokens, and do not fit ${limit} with this message. ` +
      `The largest is ${describePin(largest)}, with about ${tokens(bytesOfMessage(largest))}. ` +
      'Unpin one, or raise cairn.context.maxTokens.'
    );
  }
  const rest = fixedBytes(ingredients) - own + pinned;
  return (
    `This message is about ${tokens(own)} tokens. With the ${tokens(rest)} that must go with it, ` +
    `it does not fit ${limit}. Shorten it, or raise cairn.context.maxTokens.`
  );
}

function describePin({ speaker, turn, text }: Pin): string {
  const place = turn === undefined ? 'carried by the handoff' : `in turn ${turn}`;
  return `${speaker === 'user' ? 'your message' : 'the reply'} ${place} ("${excerpt(text, 40)}")`;
}
