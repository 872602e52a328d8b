/** What importing a conversation again adds to the one that is stored. */
import type { Conversation } from '../conversation/conversation';
import type { Entry } from '../conversation/entries';
import type { TransferRecord } from '../export/record';
import { sizeOfBlocks, sizeOfResults } from './transcript-entries';

/**
 * The entries that `stored` lacks, without those that would undo something: a shorter form of a reply from an
 * older file, a reply that has been replaced, what was erased, or a title over the user's own.
 */
export function newEntries(stored: Conversation, { id, entries }: TransferRecord): Entry[] {
  const lacks = (entry: Entry): boolean =>
    !stored.entry(entry.id) &&
    !stored.erasedIds.has(entry.id) &&
    !('message' in entry && stored.erasedIds.has(entry.message));
  if (!stored.imported || entries.some((entry) => entry.type === 'setup')) return entries.filter(lacks);

  const isRenamed = stored.entries.some((entry) => entry.type === 'title' && !entry.id.startsWith(id));
  const added: Entry[] = [];
  const answered = new Set<string>();
  const outdated = new Set<string>();
  for (const entry of entries) {
    if (entry.type === 'reply' && !answered.has(entry.message)) {
      const { message, at } = entry;
      answered.add(message);
      const first = stored.exchange(message)?.rounds[0]?.start;
      if (first && first.id !== entry.id) {
        if (!lacks(entry) || at < first.at) outdated.add(message);
        else added.push({ type: 'again', id: `${entry.id}-again`, at, message });
      }
    }
    if (!lacks(entry) || (entry.type === 'title' && isRenamed)) continue;
    if ('message' in entry && outdated.has(entry.message)) continue;
    if (!isShorterForm(entry, stored)) added.push(entry);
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
