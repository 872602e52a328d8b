/** Keeps Undo Clear from bringing back what any window has erased since the Clear. */
import { Conversation } from '../../core/conversation/conversation';
import type { Entry } from '../../core/conversation/entries';
import { eraseMessages, withoutBriefLines, withoutLines } from '../../core/conversation/erase';
import { forkLinks } from '../../core/conversation/fork';
import { briefLines, type ErasureChoice } from '../../history/copies/brief-lines';
import { likenessTo } from '../../history/copies/likeness';
import type { Editor } from '../ports/editor';
import type { ClearedConversation, ConversationRecord, Store } from '../ports/store';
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
  { store, editor }: { store: Store; editor: Pick<Editor, 'chooseErasures'> },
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
    const before = new Set(erasedIdsOf(relative));
    if (now) for (const id of erasedIdsOf(now).filter((each) => !before.has(each))) erased.add(id);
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
  const choices: ErasureChoice[] = [];
  for (const { entries } of cleared.earlier.toReversed()) {
    const source = new Conversation(entries);
    const ids = erasedIn(source);
    if (ids.length === 0) continue;
    const { handoff, title } = conversation;
    const likeness = likenessTo(source, ids);
    const offers = [
      ...briefLines('brief', handoff?.text, likeness, true, handoff?.typed),
      ...briefLines('drafted-brief', cleared.draft?.handoff, likeness, true),
    ];
    for (const offer of offers) {
      const same = choices.find(({ kind, text }) => kind === offer.kind && text === offer.text);
      if (same) same.isLikely ||= offer.isLikely;
      else choices.push({ ...offer, name: cleared.id, title });
    }
  }
  const chosen = choices.length > 0 ? await editor.chooseErasures(choices) : [];
  if (!chosen) throw new Error('you did not choose which lines of its brief come back');
  const lines = chosen.map(({ text }) => text);
  const draft = cleared.draft?.handoff
    ? { ...cleared.draft, handoff: withoutLines(cleared.draft.handoff, lines) }
    : cleared.draft;
  const ids = erasedIn(conversation);
  const entries = withoutBriefLines(
    ids.length > 0 ? eraseMessages(conversation, ids, stamp) : cleared.entries,
    lines,
  );
  const saved = new Set(
    cleared.entries.slice(0, cleared.entries.length - cleared.withheld).map(({ id }) => id),
  );
  const withheld = cleared.withheld === 0 ? 0 : entries.filter(({ id }) => !saved.has(id)).length;
  return { ...cleared, entries, withheld, draft };
}

function erasedIdsOf({ entries }: ConversationRecord): string[] {
  return entries.flatMap((entry) => (entry.type === 'erased' ? entry.ids : []));
}

/** Undefined if it is gone. */
async function readLocated(store: Store, id: string): Promise<ConversationRecord | undefined> {
  const located = await store.locate(id);
  const entries = located === undefined ? undefined : await store.read(located);
  return located === undefined || !entries ? undefined : { id: located, entries };
}

/** Nearest first. Forks count as later. */
async function relativesOf(
  entries: readonly Entry[],
  direction: 'earlier' | 'later',
  read: (id: string) => Promise<ConversationRecord | undefined>,
): Promise<ConversationRecord[]> {
  const linksIn = (each: readonly Entry[]): string[] =>
    direction === 'earlier'
      ? each.flatMap((entry) => (entry.type === 'handoff' ? entry.from : []))
      : [...each.flatMap((entry) => (entry.type === 'continued' ? entry.to : [])), ...forkLinks(each)];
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
