/** The conversations that one can look up, as the history names them and as it quotes them. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Settings } from '../../core/settings';
import type { Searched } from '../../history/history';
import type { Store } from '../ports/store';

export type Finding = Pick<Store, 'locate'> & { reader: Omit<Store['reader'], 'versionOf'> };

export interface Reachable extends Required<Searched> {
  /** The id by which the conversation of that name is quoted. Undefined for the one that asks. */
  idOf: (name: string) => string | undefined;
  /** Those that could not be found for a fault of the disk. */
  unread: number;
}

export async function reachableFrom(
  ownId: string,
  conversation: Conversation,
  scope: Settings['memory.scope'],
  store: Finding,
): Promise<Reachable> {
  const own = { name: store.reader.keyOf(ownId), cut: conversation.cutOf(conversation.trim) };
  const ids = new Map<string, string>();
  let unread = 0;
  for (const id of conversation.reach.named(scope)) {
    const located = await store.locate(id).catch(() => void unread++);
    // A cleared one stays among them, or the copies of it in a brief would be searched.
    for (const each of [id, located ?? id]) ids.set(store.reader.keyOf(each), id);
  }
  return {
    own,
    others: conversation.reach.isWholeWorkspace(scope) ? { allBut: [] } : { only: [...ids.keys()] },
    idOf: (name) => (name === own.name ? undefined : (ids.get(name) ?? name)),
    unread,
  };
}

/** The names of the workspace's other conversations that are not open to it. */
export async function closedTo(
  { own, others }: Reachable,
  { reader }: Pick<Finding, 'reader'>,
): Promise<string[]> {
  if (!('only' in others)) return [];
  return (await reader.keys().catch(() => [])).filter(
    (name) => name !== own.name && !others.only.includes(name),
  );
}
