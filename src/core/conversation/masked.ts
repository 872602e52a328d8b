/**
 * A conversation's text as it may leave: for a model, an export or a look-up's result. It is stored and shown
 * as it was written.
 *
 * What was said here leaves unchanged, since the user was asked about it before it was sent. Nobody was asked
 * about what an import brought, so that is masked. A text is searched when it first leaves, and only then.
 */
import type { Conversation } from './conversation';
import { type Exchange, type Round, standingRounds } from './exchange';
import { findSecrets, withMasks } from '../secrets/secrets';
import type { TextRange } from '../text';
import type { Attachment, Block } from './entries';

/** A longer argument is a file or a command, which its name says nothing about. */
const LONGEST_NAMED_VALUE = 500;

const secretsByText = new WeakMap<Exchange, Map<string, TextRange[]>>();

/** A message that was sent from here has the user's date. */
export function isImported(exchange: Exchange): boolean {
  return exchange.sent.date === '';
}

/** One of the exchange's texts, or a range of it. A range is judged with the rest, which may name its value. */
export function maskedText(exchange: Exchange, text: string, range?: TextRange): string {
  return withMasks(text, isImported(exchange) ? secretsIn(exchange, text) : [], range);
}

export function maskedAttachment(exchange: Exchange, attachment: Attachment): Attachment {
  return attachment.kind === 'text'
    ? { ...attachment, text: maskedText(exchange, attachment.text) }
    : attachment;
}

export function maskedBlock(exchange: Exchange, block: Block): Block {
  switch (block.type) {
    case 'text':
      return { ...block, text: maskedText(exchange, block.text) };
    case 'thinking':
      return { ...block, thinking: maskedText(exchange, block.thinking) };
    case 'tool_use':
      return { ...block, input: maskedFields(exchange, block.input) };
    case 'redacted_thinking':
      return block;
  }
}

/** A copy to read from. Offsets into its texts are not those that a `Quote` holds. */
export function maskedExchange(exchange: Exchange): Exchange {
  if (!isImported(exchange)) return exchange;
  const withText = <Of extends { text: string }>(part: Of): Of => ({
    ...part,
    text: maskedText(exchange, part.text),
  });
  const maskedRound = ({ partial, end, results, ...rest }: Round): Round => ({
    ...rest,
    partial: partial.map(withText),
    end: end && { ...end, blocks: end.blocks.map((block) => maskedBlock(exchange, block)) },
    results: results?.map(withText),
  });
  const { message, rounds, setAside, cutShort } = exchange;
  const attachments = message.attachments.map((each) => maskedAttachment(exchange, each));
  return {
    ...exchange,
    message: { ...withText(message), attachments },
    rounds: rounds.map(maskedRound),
    setAside: setAside?.map(maskedRound),
    cutShort: cutShort && maskedRound(cutShort),
  };
}

function maskedFields(exchange: Exchange, fields: object): Record<string, unknown> {
  const maskedValue = (name: string, value: unknown): unknown => {
    if (typeof value === 'string') return maskedArgument(exchange, name, value);
    if (Array.isArray(value)) return value.map((each) => maskedValue(name, each));
    return typeof value === 'object' && value !== null ? maskedFields(exchange, value) : value;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, maskedValue(name, value)]));
}

/** A password may be known only by the name of its argument. */
function maskedArgument(exchange: Exchange, name: string, value: string): string {
  const masked = maskedText(exchange, value);
  if (masked !== value || value.length > LONGEST_NAMED_VALUE) return masked;
  const lead = `${name}: "`;
  return maskedText(exchange, `${lead}${value}"`, { start: lead.length, end: lead.length + value.length });
}

function secretsIn(exchange: Exchange, text: string): TextRange[] {
  const known = secretsByText.get(exchange) ?? new Map<string, TextRange[]>();
  const secrets = known.get(text) ?? findSecrets(text);
  secretsByText.set(exchange, known.set(text, secrets));
  return secrets;
}

/** Its reply was written elsewhere, so none of its commands is offered to be run. */
export function hasImportedReply(conversation: Conversation, exchange: Exchange): boolean {
  return standingRounds(exchange).some(
    ({ start }) => (start.bytes === 0 && isImported(exchange)) || conversation.mayBeImported(start),
  );
}
