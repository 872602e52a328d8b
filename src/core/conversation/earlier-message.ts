/** The messages that the Up key walks through. */
import type { Conversation } from './conversation';
import type { EntryOf } from './entries';

/** The message `back` steps before the next one, from 1. A cancelled one counts from when it was cancelled. */
export function earlierMessage(conversation: Conversation, back: number): EntryOf<'message'> | undefined {
  const seen = new Set<string>();
  for (let index = conversation.entries.length - 1; index >= 0; index--) {
    const entry = conversation.entries[index];
    const message = entry?.type === 'cancel' ? conversation.entry(entry.message) : entry;
    if (message?.type === 'message' && seen.add(message.id).size === back) return message;
  }
  return undefined;
}
