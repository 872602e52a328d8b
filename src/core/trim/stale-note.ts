/** Whether the note of the last trim was chosen from other text, or in less room, than there is now. */
import type { Conversation } from '../conversation/conversation';
import type { Entry } from '../conversation/entries';
import type { Exchange } from '../conversation/exchange';

/** For a trim, the newest entry at which choosing its quotes again changed nothing. Choosing is slow. */
const currentAt = new WeakMap<Entry, Entry | undefined>();

export function isNoteStale(conversation: Conversation, answered: Exchange): boolean {
  const { trim, entries } = conversation;
  if (!trim?.through) return false;
  const checked = currentAt.get(trim);
  const since = entries.slice(entries.findLastIndex((entry) => entry === trim || entry === checked) + 1);
  // A reply that is retried has no more room than it had.
  const isRetry = answered.rounds.length > 0;
  if (trim.crowded && !checked && !isRetry) return true;
  const cut = conversation.cutOf(trim);
  return since.some((entry) => {
    if ((entry.type !== 'leave-out' && entry.type !== 'pin') || entry.on) return false;
    return (conversation.exchange(entry.message)?.turn ?? Infinity) <= cut;
  });
}

export function markNoteCurrent({ trim, entries }: Conversation): void {
  if (trim) currentAt.set(trim, entries.at(-1));
}
