/** Moving conversations out of this workspace and into it. */
import type { Chat } from '../chat';
import type { ConversationRecord } from '../ports/store';

export interface Arrival {
  added: number;
  /** Those that this workspace had already. */
  known: number;
}

/** Oldest first, so that importing the export makes the newest one current. Those that cannot be read are named. */
export function recordsToExport(
  chat: Chat,
  scope: 'current' | 'all',
): Promise<{ records: ConversationRecord[]; unread: string[] }> {
  return chat.inTurn(async (thread) => {
    const { store } = chat.services;
    await thread.stored.refresh();
    const ids = scope === 'all' ? (await store.list()).map(({ id }) => id).reverse() : [thread.id];
    const records: ConversationRecord[] = [];
    const unread: string[] = [];
    for (const id of ids) {
      try {
        const entries = id === thread.id ? [...thread.conversation.entries] : await store.read(id);
        if (entries?.length) records.push({ id, entries });
      } catch (error) {
        unread.push(error instanceof Error ? error.message : String(error));
      }
    }
    return { records, unread };
  });
}

/** Stores the conversations here, and opens the last of them. Cancelling or a failure keeps those stored so far. */
export async function takeIn(
  chat: Chat,
  records: Iterable<ConversationRecord> | AsyncIterable<ConversationRecord>,
  signal: AbortSignal,
): Promise<Arrival> {
  const persist = chat.services.editor.settings()['history.persist'];
  const arrival: Arrival = { added: 0, known: 0 };
  let last: string | undefined;
  try {
    for await (const record of records) {
      if (signal.aborted) break;
      const { id, added } = await chat.adopt(record, persist);
      arrival[added ? 'added' : 'known']++;
      last = id;
    }
  } finally {
    await chat.inTurn((thread) => (last && last !== thread.id ? chat.switchTo(last) : undefined));
  }
  return arrival;
}
