/** The conversations that workspaceState holds at start-up. */
import type { Store } from '../../chat/ports/store';
import type { CachedConversation } from '../journal/replica';
import { entriesFromState } from './state-entries';
import type { State } from './state-format';

/** More than the panel's first page shows. */
const MESSAGES_IN_CACHED_TAIL = 8;

export function cachedConversationsIn({ current, unsaved }: State): Map<string, CachedConversation> {
  const fromState = new Map<string, CachedConversation>();
  if (current) fromState.set(current.id, { saved: current.entries, partial: current.partial, unsaved: [] });
  for (const { id, entries } of unsaved) {
    fromState.set(id, { saved: [], partial: false, ...fromState.get(id), unsaved: entries });
  }
  return fromState;
}

/** The end of the current conversation. What lies before it is not even checked. */
export function cachedTailOf({ current, unsaved, titles }: State): ReturnType<Store['cachedTail']> {
  if (!current) return undefined;
  const all = [...current.entries, ...(unsaved.find(({ id }) => id === current.id)?.entries ?? [])];
  const starts = all.flatMap((entry, index) => (looksLikeMessage(entry) ? index : []));
  const entries = entriesFromState(
    all.slice(starts.length > MESSAGES_IN_CACHED_TAIL ? starts.at(-MESSAGES_IN_CACHED_TAIL) : 0),
  );
  const title = titles.find(({ id }) => id === current.id)?.title;
  return entries.length > 0 ? { id: current.id, entries, title } : undefined;
}

function looksLikeMessage(value: unknown): boolean {
  return typeof value === 'object' && value !== null && 'type' in value && value.type === 'message';
}
