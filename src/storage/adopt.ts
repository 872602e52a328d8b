/** Finds the place for a conversation from an import, a recovery or Undo, without ever making a copy. */
import { isDeepStrictEqual } from 'node:util';
import type { Adopted, ConversationRecord } from '../chat/ports/store';
import type { Conversation } from '../core/conversation/conversation';
import type { Entry } from '../core/conversation/entries';
import { withoutSpentFragments } from '../core/conversation/erase';
import { digest } from './layout';
import type { Replicas } from './journal/replicas';

/** The last `withheld` entries stay in memory. */
export async function adopt(
  replicas: Replicas,
  record: ConversationRecord,
  withheld: number,
): Promise<Adopted> {
  const { entries } = record;
  for (let id = record.id; ; id = idAfter(id)) {
    const adopted = await replicas.use(id, async (replica): Promise<Adopted | undefined> => {
      await replica.sync();
      if (replica.fault && replica.isNew) throw new Error(replica.fault);
      if (replica.status === 'cleared') return undefined;
      const added = !holdsAll(replica.conversation, entries);
      if (added && !replica.isNew) return undefined;
      if (added) await replica.sync(entries.slice(0, entries.length - withheld));
      if (added && withheld > 0) await replica.sync(entries.slice(-withheld), () => false);
      return { id, added, ...(replica.unsaved.length > 0 && { unsaved: replica.fault }) };
    });
    if (adopted) return adopted;
  }
}

/** Each new id follows from the last, so a second try finds the first copy, and so does an old link. */
export function idAfter(id: string): string {
  return digest(`after ${id}`);
}

/** What the user has deleted here counts as held: adopting again does not bring it back. */
export function holdsAll(conversation: Conversation, entries: readonly Entry[]): boolean {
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
