/** The goal, what is done and what is open, in a few lines for someone who comes back. It calls no model. */
import type { Conversation } from '../conversation/conversation';
import { excerpt } from '../text';
import { openingOf } from '../trim/importance/score';
import { readBrief } from './brief-format';
import { standingOf } from './brief-progress';
import { Corrections } from './corrections';

export interface Recap {
  goal: string[];
  done: string[];
  open: string[];
}

const MOST_LINES = 3;
const LINE_LENGTH = 140;

/** The card is drawn again at each key. */
const recaps = new WeakMap<Conversation, { entryCount: number; recap: Recap }>();

export function recapOf(conversation: Conversation): Recap {
  const { entries, exchanges, handoff } = conversation;
  const known = recaps.get(conversation);
  if (known?.entryCount === entries.length) return known.recap;

  const inherited = readBrief(handoff?.text ?? '');
  const corrections = new Corrections(exchanges, Object.values(inherited).flat());
  const { done, open } = standingOf(conversation, inherited, corrections);
  const goal = inherited.goal[0] ?? openingOf(exchanges)?.message.text;
  const shortened = (lines: string[]): string[] => lines.map((line) => excerpt(line, LINE_LENGTH));
  const recap = {
    goal: shortened(goal ? [corrections.current(goal, 0)] : []),
    done: shortened([...inherited.done, ...done].slice(-MOST_LINES)),
    open: shortened(open.slice(0, MOST_LINES)),
  };
  recaps.set(conversation, { entryCount: entries.length, recap });
  return recap;
}
