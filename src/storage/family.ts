/** Erasing across the conversations that handoffs link, since a handoff copies text from one to the next. */
import type { Entry } from '../core/conversation/entries';
import { tracesOf, withoutTraces } from '../core/conversation/traces';
import { idAfter } from './adopt';
import type { Replicas } from './replicas';

/**
 * Erases the messages from conversation `id`; their pins and their traces in the briefs of the later
 * conversations; and from the earlier ones, the cancelled original of a message that a handoff took along.
 */
export async function eraseWithCopies(replicas: Replicas, id: string, messageIds: string[]): Promise<void> {
  const before = await replicas.use(id, async (replica) => {
    await replica.sync();
    const { conversation } = replica;
    await replica.erase(messageIds);
    return conversation;
  });
  const later = new Set(successorsIn(before.entries));
  const traces = later.size > 0 ? tracesOf(before, messageIds) : undefined;
  const erased = new Set(messageIds);
  for (const member of later) {
    await replicas.use(member, async (replica) => {
      await replica.sync();
      const { entries, handoff } = replica.conversation;
      for (const next of replica.status === 'cleared' ? [idAfter(member)] : successorsIn(entries))
        later.add(next);
      const copies = entries
        .filter((entry) => entry.type === 'carried' && erased.has(entry.origin))
        .map((copy) => copy.id);
      for (const copy of copies) erased.add(copy);
      const brief = handoff && traces && withoutTraces(handoff.text, traces);
      if (copies.length > 0 || brief !== handoff?.text) await replica.erase(copies, brief);
    });
  }

  const earlier = new Set(before.handoff ? [before.handoff.from] : []);
  for (const member of earlier) {
    await replicas.use(member, async (replica) => {
      await replica.sync();
      const { conversation } = replica;
      const originals = messageIds.filter((message) => conversation.entry(message)?.type === 'message');
      if (replica.status === 'cleared') earlier.add(idAfter(member));
      if (originals.length === 0) return;
      if (conversation.handoff) earlier.add(conversation.handoff.from);
      await replica.erase(originals);
    });
  }
}

function successorsIn(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => (entry.type === 'continued' ? entry.to : []));
}
