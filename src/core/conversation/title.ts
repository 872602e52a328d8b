/** The title of a conversation that the user has not named. */
import { excerpt } from '../text';
import type { Conversation } from './conversation';
import { isInContext, tagsOf } from './exchange';
import { maskedText } from './masked';

/** The brief of a conversation with nothing to quote. It names no subject. */
export const EMPTY_BRIEF = 'Nothing has been discussed yet.';

const TITLE_LENGTH = 60;
/** A title names its conversation to the model, so it is masked. This much shows a secret that begins in it. */
const JUDGED_LENGTH = 1000;

export function automaticTitle(conversation: Conversation): string {
  const start = (modelsTitle(conversation) ?? opening(conversation)).slice(0, JUDGED_LENGTH);
  const [first] = conversation.exchanges;
  return excerpt(first ? maskedText(first, start) : start, TITLE_LENGTH);
}

/** The first one stands. A conversation that was moved here begins with the tag of its topic. */
function modelsTitle({ tagged, forkedFrom }: Conversation): string | undefined {
  const copied = forkedFrom?.exchanges ?? 0;
  for (const exchange of tagged) {
    if (exchange.turn <= copied || !isInContext(exchange)) continue;
    const tags = tagsOf(exchange);
    const topic = exchange.turn === 1 ? tags.find(({ kind }) => kind === 'topic') : undefined;
    const tag = tags.find(({ kind }) => kind === 'title') ?? topic;
    if (tag) return tag.words;
  }
  return undefined;
}

function opening({ exchanges, forkedFrom, queue, handoff }: Conversation): string {
  const first = exchanges[forkedFrom?.exchanges ?? 0]?.message ?? queue[0] ?? exchanges[0]?.message;
  return first?.text.trim() || first?.attachments[0]?.name || firstLineOf(handoff?.text ?? '');
}

function firstLineOf(brief: string): string {
  const text = brief.replace(/^(?:#.*|[-*] )|`|\*\*/gm, '').trim();
  return text === EMPTY_BRIEF ? '' : (text.split('\n', 1)[0] ?? '');
}
