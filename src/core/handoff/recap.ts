/** A few lines for someone who comes back: how it began, what was recorded, and what they said last. */
import type { Conversation } from '../conversation/conversation';
import { isInContext } from '../conversation/exchange';
import { excerpt } from '../text';
import { isSmallTalk, openingOf } from '../trim/importance/score';
import { recordedEvents } from './events';

export interface Recap {
  first: string[];
  events: string[];
  latest: string[];
}

const MOST_LINES = 3;
const LINE_LENGTH = 140;
/** Small talk is passed over among this many of the newest messages. */
const LOOK_BACK = 20;
const FIRST_ITEM = /^(?!#)(?:[-*] )?(\S.*)/m;

export function recapOf(conversation: Conversation): Recap {
  const { exchanges, handoff } = conversation;
  const handedOver = FIRST_ITEM.exec(handoff?.text ?? '')?.[1];
  const opening = handedOver ? undefined : openingOf(exchanges);
  const first = handedOver ?? opening?.message.text;
  const latest = exchanges
    .slice(-LOOK_BACK)
    .filter((each) => each !== opening && isInContext(each) && !isSmallTalk(each.message.text))
    .slice(-MOST_LINES);
  const line = (text: string): string => excerpt(text, LINE_LENGTH);
  return {
    first: first ? [line(first)] : [],
    events: recordedEvents(conversation, MOST_LINES).map(({ text }) => line(text)),
    latest: latest.map(({ message }) => line(message.text)),
  };
}

/** Where the work stopped. */
export function lastWorkIn(conversation: Conversation): { commit?: string; words?: string } {
  const { first, latest } = recapOf(conversation);
  const commit = conversation.milestones.findLast(({ entry }) => entry.kind === 'commit')?.entry.label;
  return { commit: commit && excerpt(commit, LINE_LENGTH), words: latest.at(-1) ?? first[0] };
}
