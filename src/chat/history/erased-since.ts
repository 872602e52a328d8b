/** Keeps Undo Clear from bringing back what any window has erased since the Clear. */
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { eraseMessages, withBrief } from '../../core/conversation/erase';
import { tracesOf, withoutTraces } from '../../core/handoff/brief-redaction';
import type { ClearedConversation, ConversationRecord, Store } from '../ports/store';
import { readLocated, relativesOf } from './relatives';
import type { Undoable } from './undo-stack';

export async function withRelatives(store: Store, cleared: ClearedConversation[]): Promise<Undoable[]> {
  const known = new Map<string, ConversationRecord | undefined>(cleared.map((each) => [each.id, each]));
  const read = async (id: string): Promise<ConversationRecord | undefined> => {
    // The Clear has happened, so nothing may fail now. Without the entries, pins are still known by their ids.
    if (!known.has(id)) known.set(id, await readLocated(store, id).catch(() => ({ id, entries: [] })));
    return known.get(id);
  };
  const undoable: Undoable[] = [];
  for (const each of cleared) {
    const earlier = await relativesOf(each.entries, 'earlier', read);
    undoable.push({ ...each, earlier, later: await relativesOf(each.entries, 'later', read) });
  }
  return undoable;
}

/** `returning` are the ids that come back with it. Any other earlier conversation that is gone was erased whole. */
export async function withoutErasedSince(
  store: Store,
  cleared: Undoable,
  returning: Set<string>,
  stamp: Pick<Entry, 'id' | 'at'>,
): Promise<ClearedConversation> {
  const erased = new Set<string>();
  for (const relative of [cleared, ...cleared.earlier, ...cleared.later]) {
    // One that could not be read at the Clear either must not block Undo for ever.
    const wasUnread = relative !== cleared && relative.entries.length === 0;
    const reading = readLocated(store, relative.id);
    const now = await (wasUnread ? reading.catch(() => undefined) : reading);
    if (now) for (const id of new Conversation(now.entries).erasedIds) erased.add(id);
    else if (cleared.earlier.includes(relative) && !returning.has(relative.id))
      for (const { id, type } of relative.entries) {
        // A message that waited there and was sent here belongs to this conversation.
        if (type !== 'message' || !cleared.entries.some((own) => own.id === id)) erased.add(id);
      }
  }
  const erasedIn = ({ entries }: Conversation): string[] => {
    for (const entry of entries)
      if (entry.type === 'carried' && erased.has(entry.origin)) erased.add(entry.id);
    return entries.flatMap(({ id }) => (erased.has(id) ? id : []));
  };

  const conversation = new Conversation(cleared.entries);
  let brief = conversation.handoff?.text;
  let draft = cleared.draft;
  for (const { entries } of cleared.earlier.toReversed()) {
    const source = new Conversation(entries);
    const ids = erasedIn(source);
    if (ids.length === 0) continue;
    const traces = tracesOf(source, ids);
    brief &&= withoutTraces(brief, traces);
    if (draft?.handoff) draft = { ...draft, handoff: withoutTraces(draft.handoff, traces) };
  }
  const ids = erasedIn(conversation);
  const entries = withBrief(
    ids.length > 0 ? eraseMessages(conversation, ids, stamp) : cleared.entries,
    brief,
  );
  const saved = new Set(
    cleared.entries.slice(0, cleared.entries.length - cleared.withheld).map(({ id }) => id),
  );
  const withheld = cleared.withheld === 0 ? 0 : entries.filter(({ id }) => !saved.has(id)).length;
  return { ...cleared, entries, withheld, draft };
}
