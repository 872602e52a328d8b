/** Taking entries out of a conversation: for good, or because they no longer say anything. */
import type { Conversation } from './conversation';
import type { Entry } from './entries';
import { namesAnyOf } from './read-entry';
import { titlesQuoting } from '../handoff/brief-redaction';

/**
 * The entries that remain when these messages (or carried pins, or notes) are erased with their whole
 * exchanges and the titles that quote them. The last one, made from `stamp`, records the erased ids.
 */
export function eraseMessages(
  conversation: Conversation,
  messageIds: readonly string[],
  stamp: Pick<Entry, 'id' | 'at'>,
): Entry[] {
  const targets = new Set([...messageIds, ...titlesQuoting(conversation, messageIds).map(({ id }) => id)]);
  const ids = new Set(messageIds);
  const kept: Entry[] = [];
  for (const entry of conversation.entries) {
    if (
      targets.has(entry.id) ||
      ('message' in entry && targets.has(entry.message)) ||
      namesAnyOf(entry, ids)
    ) {
      ids.add(entry.id);
    } else if (entry.type === 'trim' && entry.through && targets.has(entry.through)) {
      const before = conversation.exchanges.slice(0, conversation.cutOf(entry));
      kept.push({ ...entry, through: before.findLast(({ id }) => !targets.has(id))?.id ?? null });
    } else {
      kept.push(entry);
    }
  }
  return [...kept, { type: 'erased', ...stamp, ids: [...ids] }];
}

export function withBrief(entries: readonly Entry[], brief: string | undefined): Entry[] {
  return entries.map((entry) => (entry.type === 'handoff' ? { ...entry, text: brief ?? entry.text } : entry));
}

/** A reply's end repeats all of its fragments, so copies of a conversation can do without them. */
export function withoutSpentFragments(entries: readonly Entry[]): Entry[] {
  const ended = new Set(entries.flatMap((entry) => (entry.type === 'reply-end' ? [entry.reply] : [])));
  return entries.filter((entry) => entry.type !== 'fragment' || !ended.has(entry.reply));
}
