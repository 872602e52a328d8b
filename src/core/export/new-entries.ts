/** What importing a conversation again adds to the one that is stored. */
import type { Conversation } from '../conversation/conversation';
import type { Entry } from '../conversation/entries';
import type { TransferRecord } from './record';
import { sizeOfBlocks, sizeOfResults } from './reply-size';

/** The record is as a source read it, and has not been through Cairn since. */
export function isFromOtherTool(stored: Conversation, { entries }: TransferRecord): boolean {
  return (
    !!stored.imported &&
    entries[0]?.id === stored.imported.id &&
    !entries.some(({ type }) => type === 'setup')
  );
}

/** What the user has deleted is not lacking. */
export function lacks(stored: Conversation, entry: Entry): boolean {
  const { erasedIds } = stored;
  return (
    !stored.entry(entry.id) &&
    !erasedIds.has(entry.id) &&
    !('message' in entry && erasedIds.has(entry.message))
  );
}

/**
 * The entries that `stored` lacks, without those that would undo something: a shorter form of a reply from an
 * older file, a reply that has been replaced, what was erased, a title over the user's own, or an erasure.
 */
export function newEntries(stored: Conversation, record: TransferRecord): Entry[] {
  const { id, entries } = record;
  const mayBeOutdated = isFromOtherTool(stored, record);
  const isRenamed =
    mayBeOutdated && stored.entries.some((entry) => entry.type === 'title' && !entry.id.startsWith(id));
  const added: Entry[] = [];
  const answered = new Set<string>();
  const outdated = new Set<string>();
  for (const entry of entries) {
    if (entry.type === 'erased' && entry.ids.some((each) => stored.entry(each))) continue;
    if (mayBeOutdated && entry.type === 'reply' && !answered.has(entry.message)) {
      const { message, at } = entry;
      answered.add(message);
      const first = stored.exchange(message)?.rounds[0]?.start;
      if (first && first.id !== entry.id) {
        if (!lacks(stored, entry) || at < first.at) outdated.add(message);
        else added.push({ type: 'again', id: `${entry.id}-again`, at, message });
      }
    }
    if (!lacks(stored, entry) || (entry.type === 'title' && isRenamed)) continue;
    if ('message' in entry && outdated.has(entry.message)) continue;
    if (!mayBeOutdated || !isShorterForm(entry, stored)) added.push(entry);
  }
  return added;
}

function isShorterForm(entry: Entry, stored: Conversation): boolean {
  if (entry.type !== 'reply-end' && entry.type !== 'tool-results') return false;
  const round = stored.exchange(entry.message)?.rounds.find(({ start }) => start.id === entry.reply);
  return entry.type === 'reply-end'
    ? sizeOfBlocks(entry.blocks) < sizeOfBlocks(round?.end?.blocks ?? [])
    : sizeOfResults(entry.results) < sizeOfResults(round?.results ?? []);
}
