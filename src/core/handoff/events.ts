/** What the editor recorded during a conversation: its milestones, and what became of each reply's edits. */
import { describeMilestone } from '../recall/milestone-wording';
import type { Conversation } from '../conversation/conversation';
import { type Exchange, isInContext } from '../conversation/exchange';
import { editLines } from '../prompt/edit-report';
import { excerpt } from '../text';

export interface RecordedEvent {
  /** The exchange that it came in or after. */
  readonly turn: number;
  readonly text: string;
}

const EVENT_LENGTH = 280;

/** The newest `most`, oldest first. */
export function recordedEvents({ exchanges, milestones }: Conversation, most: number): RecordedEvent[] {
  const edited = exchanges.filter((each) => isInContext(each) && (each.proposals.length > 0 || each.applied));
  return [
    ...edited.slice(-most).flatMap((each) => editsOf(each).map((text) => ({ turn: each.turn, text }))),
    ...milestones
      .slice(-most)
      .map(({ entry, afterTurn }) => ({ turn: afterTurn, text: describeMilestone(entry) })),
  ]
    .sort((one, other) => one.turn - other.turn)
    .slice(-most)
    .map(({ turn, text }) => ({ turn, text: excerpt(text, EVENT_LENGTH) }));
}

function editsOf(exchange: Exchange): string[] {
  if (exchange.proposals.length === 0) return [`Reply applied to ${exchange.applied}`];
  const { done, open } = editLines(exchange);
  return [...done, ...open];
}
