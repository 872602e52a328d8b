/** The few facts on a conversation by which it is chosen, without its journal being read. */
import type { Conversation } from '../core/conversation/conversation';
import type { Exchange } from '../core/conversation/exchange';
import { writesOf } from '../core/recall/writes';
import { commitOf, daysOf } from '../core/recall/days';

export interface ConversationOutline {
  title: string;
  activeAt: number;
  /** The conversation that it was handed off from. */
  origin?: string;
  /** The days on which something happened, with the files that were changed then. */
  days: { date: string; files: string[] }[];
  /** All that it changed, also in exchanges that are left out. */
  files: string[];
  /** The hashes of the commits that were made during it. */
  commits: string[];
}

export function outlineOf(conversation: Conversation): ConversationOutline {
  const { title, activeAt, handoff } = conversation;
  const days = [...daysOf(conversation)];
  return {
    title,
    activeAt,
    origin: handoff?.from,
    days: days.map(([date, { exchanges }]) => ({
      date,
      files: pathsWrittenBy(exchanges),
    })),
    files: pathsWrittenBy(conversation.exchanges),
    commits: days.flatMap(([, { events }]) => events.flatMap((event) => commitOf(event) ?? [])),
  };
}

function pathsWrittenBy(exchanges: readonly Exchange[]): string[] {
  return [...new Set(exchanges.flatMap(writesOf).map(({ path }) => path))];
}
