/** The conversations that handoffs and forks link to one, and so may share text with it. */
import type { Entry } from '../../core/conversation/entries';
import { forkLinks } from '../../core/conversation/fork';
import type { ConversationRecord, Store } from '../ports/store';

/** Undefined if it is gone. Follows Undo to the id that it has now. */
export async function readLocated(store: Store, id: string): Promise<ConversationRecord | undefined> {
  const located = await store.locate(id);
  const entries = located === undefined ? undefined : await store.read(located);
  return located === undefined || !entries ? undefined : { id: located, entries };
}

/** Nearest first. */
export async function relativesOf(
  entries: readonly Entry[],
  direction: 'earlier' | 'later',
  read: (id: string) => Promise<ConversationRecord | undefined>,
): Promise<ConversationRecord[]> {
  const linksIn = (each: readonly Entry[]): string[] =>
    each.flatMap((entry) => {
      if (direction === 'earlier') return entry.type === 'handoff' ? entry.from : [];
      return entry.type === 'continued' ? entry.to : [];
    });
  const ids = new Set(linksIn(entries));
  const relatives: ConversationRecord[] = [];
  for (const id of ids) {
    const relative = await read(id);
    if (!relative) continue;
    relatives.push(relative);
    for (const next of linksIn(relative.entries)) ids.add(next);
  }
  return relatives;
}

/** Those that Fork links to the conversation, however distantly, and that hold any of its entries, or the one `id`. */
export async function forksHolding(
  store: Store,
  own: ConversationRecord,
  id?: string,
): Promise<ConversationRecord[]> {
  const wanted = new Set(
    id ? [id] : own.entries.flatMap((entry) => (entry.type === 'message' ? entry.id : [])),
  );
  const links = new Set(forkLinks(own.entries));
  const forks = new Map<string, ConversationRecord>();
  for (const link of links) {
    // One that cannot be read must not keep the user from erasing here.
    const relative = await readLocated(store, link).catch(() => undefined);
    if (!relative || relative.id === own.id) continue;
    for (const next of forkLinks(relative.entries)) links.add(next);
    if (relative.entries.some((entry) => wanted.has(entry.id))) forks.set(relative.id, relative);
  }
  return [...forks.values()];
}
