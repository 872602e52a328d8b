/** What a fork takes with it. The copies keep their ids, so that Delete can find them. */
import type { Conversation } from './conversation';
import type { Entry } from './entries';
import { ENTRY_TRAITS } from './entry-traits';
import { withoutSpentFragments } from './erase';

/** All that came before the exchange `id`, with what the user has done to it since, such as leaving it out. */
export function entriesBefore(conversation: Conversation, id: string): Entry[] {
  const { entries } = conversation;
  const turn = conversation.exchange(id)?.turn ?? 0;
  const start = entries.findIndex((entry) => 'message' in entry && entry.message === id);
  const isCopied = (owner: string): boolean =>
    conversation.entry(owner)?.type === 'carried' || (conversation.exchange(owner)?.turn ?? Infinity) < turn;
  const copied = entries.filter((entry, index) => {
    if ('message' in entry) return isCopied(entry.message);
    if (entry.type === 'message') return isCopied(entry.id);
    const withdraws = (entry.type === 'reach' && !entry.on) || (entry.type === 'project' && !entry.text);
    return entry.type === 'erased' || withdraws || (index < start && ENTRY_TRAITS[entry.type].isForked);
  });
  return withoutSpentFragments(copied);
}

/** The conversations that Fork links to this one, in either direction. */
export function forkLinks(entries: readonly Entry[]): string[] {
  return entries.flatMap((entry) => {
    if (entry.type === 'forked-from') return entry.from;
    return entry.type === 'forked-to' ? entry.to : [];
  });
}
