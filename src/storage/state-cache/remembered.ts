/** The conversations that workspaceState holds at start-up. */
import type { ConversationRecord } from '../../chat/ports/store';
import type { Remembered } from '../journal/replica';
import { entriesFromState } from './state-entries';
import type { State } from './state-format';

/** More than the panel's first page shows. */
const MESSAGES_IN_CACHED_TAIL = 8;

export function rememberedIn({ current, unsaved }: State): Map<string, Remembered> {
  const remembered = new Map<string, Remembered>();
  if (current) remembered.set(current.id, { saved: current.entries, partial: current.partial, unsaved: [] });
  for (const { id, entries } of unsaved) {
    remembered.set(id, { saved: [], partial: false, ...remembered.get(id), unsaved: entries });
  }
  return remembered;
}

/** The end of the current conversation. What lies before it is not even checked. */
export function cachedTailOf({ current, unsaved }: State): ConversationRecord | undefined {
  if (!current) return undefined;
  const all = [...current.entries, ...(unsaved.find(({ id }) => id === current.id)?.entries ?? [])];
  const starts = all.flatMap((entry, index) => (looksLikeMessage(entry) ? index : []));
  const entries = entriesFromState(
    all.slice(starts.length > MESSAGES_IN_CACHED_TAIL ? starts.at(-MESSAGES_IN_CACHED_TAIL) : 0),
  );
  return entries.length > 0 ? { id: current.id, entries } : undefined;
}

function looksLikeMessage(value: unknown): boolean {
  return typeof value === 'object' && value !== null && 'type' in value && value.type === 'message';
}
