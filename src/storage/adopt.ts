/** Finds the place for a conversation from an import, a recovery or Undo, without ever making a copy. */
import { isDeepStrictEqual } from 'node:util';
import type { ConversationRecord } from '../chat/ports/store';
import type { Conversation } from '../core/conversation/conversation';
import type { Entry } from '../core/conversation/entries';
import { withoutSpentFragments } from '../core/conversation/erase';
import { digest } from './layout';
import type { Replicas } from './replicas';

export async function adopt(
  replicas: Replicas,
  record: ConversationRecord,
  persist: boolean,
): Promise<{ id: string; added: boolean }> {
  for (let id = record.id; ; id = idAfter(id)) {
    const outcome = await replicas.use(id, async (replica) => {
      await replica.sync();
      if (replica.fault && replica.isNew) throw new Error(replica.fault);
      if (replica.status !== 'usable') return 'taken';
      if (holdsAll(replica.conversation, record.entries)) return 'present';
      if (!replica.isNew) return 'taken';
      await replica.sync(record.entries, () => persist);
      return 'added';
    });
    if (outcome !== 'taken') return { id, added: outcome === 'added' };
  }
}

/** Each new id follows from the last, so a second try finds the first copy, and so does an old link. */
export function idAfter(id: string): string {
  return digest(`after ${id}`);
}

/** What the user has deleted here counts as held: adopting again does not bring it back. */
function holdsAll(conversation: Conversation, entries: readonly Entry[]): boolean {
  const { erasedIds } = conversation;
  return withoutSpentFragments(entries).every((entry) => {
    if (erasedIds.has(entry.id) || ('message' in entry && erasedIds.has(entry.message))) return true;
    const held = conversation.entry(entry.id);
    return held?.type === entry.type && isDeepStrictEqual(wordsOf(held), wordsOf(entry));
  });
}

/** Ids alone do not settle it, since a file may have been edited by hand. */
function wordsOf(entry: Entry): unknown {
  if (entry.type === 'reply-end')
    return entry.blocks.map((block) => (block.type === 'text' ? block.text : ''));
  return 'text' in entry ? entry.text : undefined;
}
