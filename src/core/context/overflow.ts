/** The part of a request that no trim can shrink, and what to tell the user when it is too large. */
import { excerpt, formatCount, utf8Length } from '../text';
import { datePiece, type Ingredients } from './assemble';
import { bytesOfMessage, type Pin, pinsOf } from './pins';
import { handoffPieces, projectPieces } from './preamble';
import { setupBytes } from './setup';
import { turnsOf } from './turns';

type Fixed = Pick<Ingredients, 'conversation' | 'exchange' | 'setup' | 'project'>;

/** The setup, the project's instructions, the handoff, and the exchange that is being answered. */
export function fixedBytes({ conversation, exchange, setup, project }: Fixed): number {
  const { asked, rounds } = turnsOf(conversation, exchange, exchange.rounds);
  const pieces = [
    ...(exchange.message.alone ? [] : [...projectPieces(project), ...handoffPieces(conversation)]),
    datePiece(exchange.sent.date),
    asked,
    ...rounds.flatMap(({ said, results }) => [said ?? [], results ?? []].flat()),
  ];
  return pieces.reduce((sum, { bytes }) => sum + bytes, setupBytes(setup));
}

/** Names the largest of the parts that cannot be trimmed, and the way to make it smaller. */
export function explainOverflow(ingredients: Fixed, budget: number, ratio: number): string {
  const { conversation, exchange, setup, project } = ingredients;
  const tokens = (bytes: number): string => formatCount(bytes * ratio);
  const { alone } = exchange.message;
  const pins = alone
    ? []
    : pinsOf(conversation).sort((one, other) => bytesOfMessage(other) - bytesOfMessage(one));
  const pinBytes = (some: Pin[]): number => some.reduce((sum, pin) => sum + bytesOfMessage(pin), 0);
  const largestPin =
    pins[0] && `The largest is ${describePin(pins[0])}, with about ${tokens(bytesOfMessage(pins[0]))}. `;
  const parts = [
    { subject: 'This message takes', bytes: bytesOfMessage(exchange.message), remedy: 'Shorten it' },
    { subject: 'The pins take', bytes: pinBytes(pins), remedy: `${largestPin}Unpin one` },
    {
      subject: 'The handoff takes',
      bytes: alone ? 0 : utf8Length(conversation.handoff?.text ?? ''),
      remedy: 'Shorten or delete it',
    },
    {
      subject: 'The project instructions take',
      bytes: alone ? 0 : utf8Length(project?.text ?? ''),
      remedy: 'Start a new conversation',
    },
    {
      subject: 'The system prompt takes',
      bytes: utf8Length(setup.system),
      remedy: 'Shorten cairn.instructions',
    },
  ];
  const { subject, bytes, remedy } = parts.reduce((largest, part) =>
    part.bytes > largest.bytes ? part : largest,
  );
  const total = fixedBytes(ingredients) + pinBytes(pins.filter(({ turn }) => turn !== undefined));
  return (
    `${subject} about ${tokens(bytes)} tokens. With the ${tokens(total - bytes)} others that must be sent, ` +
    `that does not fit the limit of ${formatCount(budget)} tokens. ${remedy}, or raise cairn.context.maxTokens.`
  );
}

function describePin({ speaker, turn, text }: Pin): string {
  const place = turn === undefined ? 'carried by the handoff' : `in turn ${turn}`;
  return `${speaker === 'user' ? 'your message' : 'the reply'} ${place} ("${excerpt(text, 40)}")`;
}
