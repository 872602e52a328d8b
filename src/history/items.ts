/** A conversation as the things that can be found in it, each with its texts. */
import type { Conversation } from '../core/conversation/conversation';
import {
  dateOfExchange,
  type Exchange,
  isInContext,
  partsOf,
  standingRounds,
} from '../core/conversation/exchange';
import { openingExchanges } from '../core/recall/opening';

/** Who wrote a text. An echo is what was asked and answered by looking something up. */
export const Voice = { user: 0, reply: 1, attachment: 2, tool: 3, echo: 4, denial: 5 } as const;
export type Voice = (typeof Voice)[keyof typeof Voice];

/** Who may find an item. A copy is for a model to which the conversation that it came from is closed. */
export const Audience = { all: 0, copy: 1, user: 2 } as const;
export type Audience = (typeof Audience)[keyof typeof Audience];

export interface HistoryItem {
  id: string;
  turn: number;
  at: number;
  /** As 20260105, or 0. */
  date: number;
  audience: Audience;
  /** Numbered as a `Quote` numbers them. */
  parts: { voice: Voice; text: string; name?: string }[];
}

const VOICES = { user: Voice.user, assistant: Voice.reply, attachment: Voice.attachment, tool: Voice.tool };
const LOOK_UPS = ['recall', 'read_turns', 'timeline'];

export function itemsOf(conversation: Conversation): HistoryItem[] {
  const typed = new Set(openingExchanges(conversation, { withCopies: false }).map(({ id }) => id));
  const opening = openingExchanges(conversation, { withCopies: true }).map((each) =>
    itemOf(each, typed.has(each.id) ? Audience.all : Audience.copy),
  );
  const later = conversation.timeline.flatMap((each): HistoryItem | HistoryItem[] => {
    if (each.type === 'exchange') return itemOf(each, isInContext(each) ? Audience.all : Audience.user);
    if (each.type !== 'milestone' && each.type !== 'note') return [];
    const parts = [{ voice: Voice.user, text: each.type === 'note' ? each.text : each.label }];
    return { id: each.id, turn: 0, at: each.at, date: 0, audience: Audience.user, parts };
  });
  return [...opening, ...later];
}

function itemOf(exchange: Exchange, audience: Audience): HistoryItem {
  const parts = partsOf(exchange);
  const tools = parts.filter(({ source }) => source === 'tool');
  const isEcho = tools.length > 0 && tools.every(({ name = '' }) => LOOK_UPS.includes(name));
  const hasFound = standingRounds(exchange).some(({ results }) =>
    results?.some(({ quotes }) => quotes?.length),
  );
  return {
    id: exchange.id,
    turn: exchange.turn,
    at: exchange.message.at,
    date: Number(dateOfExchange(exchange).replaceAll('-', '')),
    audience,
    parts: parts.map(({ source, name, text }) => {
      if (source === 'assistant' && isEcho) return { voice: hasFound ? Voice.echo : Voice.denial, text };
      // That an edit was proposed is no longer true once it is applied.
      if (source === 'tool') return { voice: Voice.tool, text: name === 'propose_edit' ? '' : text };
      return { voice: VOICES[source], text, name };
    }),
  };
}
