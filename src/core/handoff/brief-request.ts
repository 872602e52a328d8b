/** The words that ask a model for a brief. It is told what it cannot see in the turns: the milestones. */
import { describeMilestone } from '../recall/milestone-wording';
import type { Conversation } from '../conversation/conversation';
import { isInContext } from '../conversation/exchange';
import { recentEditLines } from '../prompt/edit-report';
import { excerpt } from '../text';

export interface BriefOrder {
  /** What the user says that the next conversation is for. */
  purpose: string;
  /** The brief as the user left it, and the lines of it that they wrote. */
  draft: string;
  typed: string;
}

const INSTRUCTION = [
  'Write a handoff brief for a new conversation that will see nothing of this one.',
  'Use these Markdown headings, and omit any that would be empty: Goal at the start; Rules; Decisions and facts; Done; Open; Tried without success; Files.',
  'State the work as it is now: where a value or a decision was replaced, give only the one that holds.',
  'Give my requirements and rules in my own words, each so that it stands by itself, and keep names, numbers and paths exact.',
  'Give each decision with its reason, where one was given, and invent none.',
  'Keep the first goal, and every rule that still holds, from any earlier brief or excerpt.',
  'A request of mine stays under Open until something shows that it is done.',
  'Stay under 600 words, call no tools, add no <cairn> tag, and reply with the brief alone.',
].join(' ');

const MOST_MILESTONES = 20;
const MILESTONE_LENGTH = 120;
const PLACE_LENGTH = 50;

/** Each part of the order may be empty. */
export function briefRequest(conversation: Conversation, { purpose, draft, typed }: BriefOrder): string {
  const { milestones, exchanges } = conversation;
  const edits = recentEditLines(conversation).flatMap(({ done, open }) => [...done, ...open]);
  const events = milestones.slice(-MOST_MILESTONES).map(({ entry, afterTurn }) => {
    const before = exchanges.slice(0, afterTurn).findLast(isInContext)?.message.text;
    const place = before ? ` (after my message "${excerpt(before, PLACE_LENGTH)}")` : '';
    return `- ${excerpt(describeMilestone(entry), MILESTONE_LENGTH)}${place}`;
  });
  return [
    events.length > 0 && `The editor recorded these milestones, oldest first:\n${events.join('\n')}`,
    edits.length > 0 && `Your edits stand as follows. List each with its state:\n- ${edits.join('\n- ')}`,
    draft &&
      `Start from this draft, as I left it. Do not bring back what it no longer says:\n<draft>\n${draft}\n</draft>`,
    typed &&
      `I wrote these lines myself. Keep them word for word: they overrule anything said above.\n${typed}`,
    purpose &&
      `The next conversation is for this, so keep what it needs and be brief about the rest: ${purpose}`,
    INSTRUCTION,
  ]
    .filter(Boolean)
    .join('\n\n');
}
