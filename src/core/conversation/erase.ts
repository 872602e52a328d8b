/** Taking entries out of a conversation: for good, or because they no longer say anything. */
import type { Conversation } from './conversation';
import type { Entry } from './entries';
import { namesAnyOf } from './read-entry';

/**
 * The entries that remain when these messages (or any other entries) are erased with their whole
 * exchanges. The last one, made from `stamp`, records the erased ids.
 */
export function eraseMessages(
  conversation: Conversation,
  messageIds: readonly string[],
  stamp: Pick<Entry, 'id' | 'at'>,
): Entry[] {
  const targets = new Set(messageIds);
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

export function withoutBriefLines(entries: readonly Entry[], lines: readonly string[]): Entry[] {
  return entries.map((entry) =>
    entry.type === 'handoff' ? { ...entry, text: withoutLines(entry.text, lines) } : entry,
  );
}

export function withoutLines(text: string, lines: readonly string[]): string {
  return text
    .split('\n')
    .filter((line) => !lines.includes(line))
    .join('\n');
}

/** A reply's end repeats all of its fragments, so copies of a conversation can do without them. */
export function withoutSpentFragments(entries: readonly Entry[]): Entry[] {
  const ended = new Set(entries.flatMap((entry) => (entry.type === 'reply-end' ? [entry.reply] : [])));
  return entries.filter((entry) => entry.type !== 'fragment' || !ended.has(entry.reply));
}
