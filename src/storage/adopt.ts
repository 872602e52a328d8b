/** Finds the place for a conversation from an import, a recovery or Undo, without ever making a copy. */
import { isDeepStrictEqual } from 'node:util';
import type { Adopted, AdoptOptions, ConversationRecord } from '../chat/ports/store';
import type { Conversation } from '../core/conversation/conversation';
import type { Entry } from '../core/conversation/entries';
import { withoutSpentFragments } from '../core/conversation/erase';
import { isFromOtherTool, lacks, newEntries } from '../core/export/new-entries';
import { digest } from '../disk/layout';
import { Journal } from './journal/journal';
import type { Replica } from './journal/replica';
import type { Replicas } from './journal/replicas';
import { prepareExcerpt } from './state-cache/state-excerpt';

const ENTRIES_PER_STEP = 2000;

/** The last `withheld` entries stay in memory. */
export async function adopt(
  replicas: Replicas,
  record: ConversationRecord,
  withheld: number,
  options: Omit<AdoptOptions, 'persist'> = {},
): Promise<Adopted> {
  for (let id = record.id; ; id = idAfter(id)) {
    const adopted = await replicas.use(id, async (replica): Promise<Adopted | undefined> => {
      await replica.sync();
      const wasCleared = replica.status === 'cleared';
      if (wasCleared) {
        if (withheld > 0 || (await hasMovedOn(replicas.folder, id))) return undefined;
        if (options.unlessDeleted) return { id, added: false };
        await replica.revive();
      }
      const { isNew, conversation, fault } = replica;
      if (fault && isNew) throw new Error(fault);
      const due = isNew ? record.entries : additions(conversation, record);
      if (!due) return undefined;
      if (due.length === 0) return { id, added: false };
      if (replica.status === 'newer-format') return undefined;
      if (!isNew && (options.isReplying?.(id) || (await replica.isLockedElsewhere())))
        throw new Error('a reply is running there. Try again when it has ended');
      await append(replica, due, Math.max(0, due.length - withheld), options);
      return { id, added: true, ...(!isNew && { grown: true }) };
    });
    if (!adopted) continue;
    const replica = replicas.find(id);
    return replica?.unsaved.length ? { ...adopted, unsaved: replica.fault } : adopted;
  }
}

/** Whether an earlier release's Undo, or an import with saving off, has given the conversation a later id. */
async function hasMovedOn(folder: string, id: string): Promise<boolean> {
  const presence = await new Journal(folder, idAfter(id)).presence();
  return presence === 'cleared' ? hasMovedOn(folder, idAfter(id)) : presence === 'present';
}

/** A piece at a time, so that the editor stays responsive. Cancelling stops between two exchanges. */
async function append(
  replica: Replica,
  entries: readonly Entry[],
  persisted: number,
  { arrivedAt, signal, advance }: Omit<AdoptOptions, 'persist'>,
): Promise<void> {
  // After each piece, so that all that an import brought stands before such a mark, wherever it is cut off.
  const arrival = (): Entry[] =>
    arrivedAt === undefined
      ? []
      : [
          {
            type: 'arrived',
            id: `arrived-${arrivedAt}-${replica.conversation.entries.length}`,
            at: arrivedAt,
          },
        ];
  for (let from = 0, to = 0; from < entries.length; from = to) {
    if (signal?.aborted && from > 0 && entries[from]?.type === 'message') return;
    const end = from < persisted ? persisted : entries.length;
    to = Math.min(from + ENTRIES_PER_STEP, end);
    const toMessage = entries.slice(to, to + ENTRIES_PER_STEP).findIndex(({ type }) => type === 'message');
    to = Math.min(to + Math.max(0, toMessage), end);
    await replica.sync([...entries.slice(from, to), ...arrival()], () => from < persisted);
    if (entries.length > ENTRIES_PER_STEP) prepareExcerpt(replica.conversation);
    advance?.(to / entries.length);
  }
}

/** What the record adds to the stored conversation. Undefined if it is not a later or an earlier state of that. */
function additions(stored: Conversation, record: ConversationRecord): Entry[] | undefined {
  if (isFromOtherTool(stored, record)) return newEntries(stored, record);
  const entries = withoutSpentFragments(record.entries);
  let isRelated = false;
  for (const entry of entries) {
    if (lacks(stored, entry)) continue;
    if (!holds(stored, entry)) return undefined;
    isRelated = true;
  }
  // What is stored has lost its start, which cannot be added at the end.
  const first = entries.find(({ type }) => type === 'message');
  const hasLostStart = first && lacks(stored, first) && stored.exchanges.length > 0;
  if (entries.length > 0 && (!isRelated || hasLostStart)) return undefined;
  return newEntries(stored, { id: record.id, entries });
}

/** Each new id follows from the last, so a second try finds the first copy, and so does an old link. */
export function idAfter(id: string): string {
  return digest(`after ${id}`);
}

/** What the user has deleted here counts as held: adopting again does not bring it back. */
export function holdsAll(conversation: Conversation, entries: readonly Entry[]): boolean {
  return withoutSpentFragments(entries).every((entry) => holds(conversation, entry));
}

function holds(conversation: Conversation, entry: Entry): boolean {
  const held = conversation.entry(entry.id);
  if (!held) return !lacks(conversation, entry);
  // Delete takes lines out of a brief.
  if (held.type === 'handoff' && entry.type === 'handoff') {
    const lines = new Set(entry.text.split('\n').map((line) => line.trim()));
    return held.text.split('\n').every((line) => !line.trim() || lines.has(line.trim()));
  }
  return held.type === entry.type && isDeepStrictEqual(wordsOf(held), wordsOf(entry));
}

/** Ids alone do not settle it, since a file may have been edited by hand. */
function wordsOf(entry: Entry): unknown {
  if (entry.type === 'reply-end')
    return entry.blocks.map((block) => (block.type === 'text' ? block.text : ''));
  return 'text' in entry ? entry.text : undefined;
}
