/** An exchange: one message of the user's and all that answered it. */
import type { Proposal } from './proposals';
import { isBlank } from '../text';
import type { Block, EntryOf, Quote, ToolResult } from './entries';
import { mayHoldTag, splitTags, type Tag } from './tags';

/** One request and its response. A reply that uses tools has several. */
export interface Round {
  readonly start: EntryOf<'reply'>;
  /** What the fragments hold, until the end replaces them. */
  partial: { kind: 'text' | 'thinking'; text: string }[];
  end?: EntryOf<'reply-end'>;
  results?: ToolResult[];
  /** The conversation's, when this round began. */
  readonly thinkingEra: number;
}

export interface Exchange {
  readonly type: 'exchange';
  /** The message's id. */
  readonly id: string;
  /** Its place among the conversation's exchanges, from 1. */
  readonly turn: number;
  message: EntryOf<'message'>;
  readonly sent: Pick<EntryOf<'sent'>, 'date' | 'applied' | 'edits'>;
  rounds: Round[];
  /** What Cairn looked up for it, unasked. */
  recalled?: Quote[];
  pinned: { user: boolean; assistant: boolean };
  leftOut?: 'by-user' | 'refused';
  proposals: Proposal[];
  /** The files into which the reply was put, once all of it has been. */
  applied?: string;
  /** The files that held a reply's edits when Try again set that aside. */
  appliedEarlier?: string[];
  /** The reply that Try again replaced. It stands until a new one comes. */
  setAside?: Round[];
  /** The failed round that had the most text. It is shown until a new one has text of its own. */
  cutShort?: Round;
  /** Grows with every change but a fragment, so that views and caches can tell what is stale. */
  revision: number;
}

/** One quotable text of an exchange. */
export interface Part {
  readonly source: 'user' | 'assistant' | 'attachment' | 'tool';
  /** The attachment's or the tool's name. */
  readonly name?: string;
  readonly text: string;
}

const WHOLE_STOPS = ['end_turn', 'stop_sequence', 'tool_use'];
const readings = new WeakMap<EntryOf<'reply-end'>, { blocks: Block[]; tags: Tag[] }>();

export function newExchange(message: EntryOf<'message'>, sent: Exchange['sent'], turn: number): Exchange {
  const pinned = { user: false, assistant: false };
  return {
    type: 'exchange',
    id: message.id,
    turn,
    message,
    sent,
    rounds: [],
    proposals: [],
    pinned,
    revision: 0,
  };
}

/** Whether the model may see the exchange: as a turn, in a note or through `recall`. */
export function isInContext(exchange: Exchange): boolean {
  return !exchange.leftOut && !exchange.message.alone;
}

/** As YYYY-MM-DD. An imported exchange has only its time, and so the date in UTC. */
export function dateOfExchange({ sent, message }: Exchange): string {
  return sent.date || (message.at > 0 ? new Date(message.at).toISOString().replace(/T.*/, '') : '');
}

/** The reply ran to its end, and was not stopped, failed or interrupted. */
export function isFinished(exchange: Exchange): boolean {
  const last = exchange.rounds.at(-1);
  return last?.end?.outcome.kind === 'done' && !awaitsRound(last);
}

/** Nothing more is to come: the reply finished, was stopped or failed. Else it runs, or was interrupted. */
export function hasEnded(exchange: Exchange): boolean {
  const last = exchange.rounds.at(-1);
  return last?.end !== undefined && !awaitsRound(last);
}

/** An imported reply may end on a tool's result, with no more to come. */
function awaitsRound(round: Round): boolean {
  const isImported = round.start.prefix === '' && round.start.bytes === 0;
  return awaitsTools(round) && !(isImported && round.results);
}

/** The model asked for tools, so another round must follow. */
export function awaitsTools(round: Round): boolean {
  const { end } = round;
  if (end?.outcome.kind !== 'done' || end.outcome.stop !== 'tool_use') return false;
  return end.blocks.some((block) => block.type === 'tool_use');
}

/** Everything that arrived in a round, whether or not it counts as said. */
export function receivedBlocks(round: Round): Block[] {
  return (
    round.end?.blocks ??
    round.partial.map(({ kind, text }) =>
      kind === 'text' ? { type: 'text', text } : { type: 'thinking', thinking: text, signature: '' },
    )
  );
}

/** What is shown of a round, and copied, searched and quoted: all that arrived, without the model's tags. */
export function shownBlocks(round: Round): Block[] {
  return readRound(round).blocks;
}

/** The tags that end the reply. One that was stopped, or has no other text, has none. */
export function tagsOf(exchange: Exchange): Tag[] {
  const rounds = standingRounds(exchange);
  const last = rounds.at(-1);
  if (last?.end?.outcome.kind !== 'done' || awaitsTools(last)) return [];
  const { tags } = readRound(last);
  return tags.length > 0 && textOf(rounds) === '' ? [] : tags;
}

function readRound(round: Round): { blocks: Block[]; tags: Tag[] } {
  const received = receivedBlocks(round);
  const asReceived = { blocks: received, tags: [] };
  if (!received.some((block) => block.type === 'text' && mayHoldTag(block.text))) return asReceived;
  const known = round.end && readings.get(round.end);
  if (known) return known;

  const outcome = round.end?.outcome;
  const isWhole = outcome?.kind === 'done' && WHOLE_STOPS.includes(outcome.stop);
  let tags: Tag[] = [];
  let hasHidden = false;
  const blocks = withTextsJoined(received).map((block, index, all) => {
    if (block.type !== 'text') return block;
    const split = splitTags(block.text, isWhole || index < all.length - 1);
    tags = split.tags;
    hasHidden ||= split.shown !== block.text;
    return { ...block, text: split.shown };
  });
  // Stored quotes are offsets into the text, so a reply without tags must read as it always did.
  const reading = hasHidden ? { blocks, tags } : asReceived;
  if (round.end) readings.set(round.end, reading);
  return reading;
}

/** A server may end one text block and begin the next in the middle of a tag. */
function withTextsJoined(blocks: readonly Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const last = joined.at(-1);
    if (block.type === 'text' && last?.type === 'text') last.text += block.text;
    else joined.push({ ...block });
  }
  return joined;
}

/** The rounds that count as the reply: the newest attempt's, unless that came to nothing. */
export function standingRounds(exchange: Exchange): Round[] {
  const { rounds, setAside } = exchange;
  return setAside && !isFinished(exchange) && textOf(rounds) === '' ? setAside : rounds;
}

/** What the assistant said. The text of a failed round is shown, but it does not count. */
export function replyText(exchange: Exchange): string {
  return textOf(standingRounds(exchange));
}

/** The rounds that the user is shown: those that stand, and the text of a failed one that nothing has replaced. */
export function shownRounds(exchange: Exchange): Round[] {
  const { rounds, cutShort } = exchange;
  const standing = standingRounds(exchange);
  const last = rounds.at(-1);
  if (!cutShort || standing !== rounds || (last && !hasFailed(last) && receivedText([last]))) return standing;
  return [...rounds.filter((round) => !hasFailed(round)), cutShort];
}

export function hasFailed(round: Round | undefined): boolean {
  return round?.end?.outcome.kind === 'failed';
}

function textOf(rounds: readonly Round[]): string {
  return receivedText(rounds.filter((round) => !hasFailed(round)));
}

export function receivedText(rounds: readonly Round[]): string {
  const texts: string[] = [];
  for (const round of rounds)
    for (const block of shownBlocks(round))
      if (block.type === 'text' && !isBlank(block.text)) texts.push(block.text);
  return texts.join('\n\n');
}

/** The texts that a `Quote` indexes: the message, the reply, each attachment, each tool result. */
export function partsOf(exchange: Exchange): Part[] {
  const parts: Part[] = [
    { source: 'user', text: exchange.message.text },
    { source: 'assistant', text: replyText(exchange) },
  ];
  for (const attachment of exchange.message.attachments) {
    parts.push({
      source: 'attachment',
      name: attachment.name,
      text: attachment.kind === 'text' ? attachment.text : '',
    });
  }
  for (const { end, results = [] } of standingRounds(exchange)) {
    for (const result of results) {
      const call = end?.blocks.find((block) => block.type === 'tool_use' && block.id === result.call);
      const name = call?.type === 'tool_use' ? call.name : undefined;
      parts.push({ source: 'tool', name, text: result.quotes || result.isError ? '' : result.text });
    }
  }
  return parts;
}
