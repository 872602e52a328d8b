/** The handoff that Cairn writes when no model can, and the words that ask a model for one. */
import { KEEP_SCORE, scoreExchanges } from '../context/importance/score';
import type { Conversation } from '../conversation/conversation';
import { isInContext } from '../conversation/exchange';
import { excerpt } from '../text';

export const HANDOFF_REQUEST = `Write a handoff brief for a new conversation that will see nothing of this one. \
Use these headings, and omit any that would be empty: Goal; Rules; Decisions and facts; Done; Open; Files; \
Tried without success. Give my requirements and rules in my own words, and keep names, numbers and paths exact. \
Keep the first goal and every rule that still holds from any earlier brief or excerpt. Put finished work under \
Done, and only what remains under Open. Stay under 600 words, call no tools, and reply with the brief alone.`;

export function buildBrief(conversation: Conversation): string {
  const exchanges = conversation.exchanges.filter(isInContext);
  const kept = scoreExchanges(exchanges)
    .filter(({ score }) => score >= KEEP_SCORE)
    .slice(0, 10)
    .map(({ passage }) => `- ${passage.part.text.slice(passage.start, passage.end)}`);
  const goal = excerpt(conversation.handoff?.text ?? exchanges[0]?.message.text ?? '', 1500);
  return [
    '## Goal',
    goal,
    '## Rules',
    ...kept,
    '## Open',
    excerpt(exchanges.at(-1)?.message.text ?? '', 400),
  ].join('\n');
}
