/** Keeps this workspace's chats of other tools up to date. It only adds, and shows nothing. */
import type { ChatFile, SearchRoots } from '../../history/import/files/find-chat-files';
import type { Importer } from '../ports/importer';
import type { Store } from '../ports/store';
import type { System } from '../ports/system';
import { readChats } from './read-chats';

/** Some disks round a file's time to this. */
const CLOCK_STEP_MS = 2000;

interface Needs {
  store: Pick<Store, 'following' | 'adopt'>;
  system: Pick<System, 'now'>;
  views: { activityOf(id: string): string | undefined };
}

/** One round. Whatever could not be stored is tried again in the next. */
export async function followChats(
  importer: Importer,
  roots: SearchRoots,
  needs: Needs,
  signal: AbortSignal,
): Promise<void> {
  const { following } = needs.store;
  const now = needs.system.now();
  const { checkedAt } = await following.read();
  const files = await importer.findChatFiles(
    { ...roots, changedSince: checkedAt > now ? 0 : checkedAt - CLOCK_STEP_MS },
    { signal },
  );
  const release = files.length > 0 && (await following.tryLock());
  if (!release) return;
  try {
    let upTo = now;
    for (const file of files.toReversed())
      if (!(await takeIn(importer, file, needs, signal))) upTo = Math.min(upTo, file.modifiedAt);
    await following.change((state) => ({ ...state, checkedAt: upTo }));
  } finally {
    await release();
  }
}

export function recordTicks(
  store: Pick<Store, 'following'>,
  offered: { id: string }[],
  ticked: Set<string>,
): Promise<void> {
  return store.following.change((state) => ({
    ...state,
    unticked: [...new Set([...state.unticked, ...offered.map(({ id }) => id)])].filter(
      (id) => !ticked.has(id),
    ),
  }));
}

/** A file that cannot be read waits until it changes. */
async function takeIn(
  importer: Importer,
  { path, modifiedAt }: ChatFile,
  { store, system, views }: Needs,
  signal: AbortSignal,
): Promise<boolean> {
  // Half a line of JSON is no record, but half a line of Markdown would pass for a message.
  const result = await readChats(
    importer,
    { file: path, modifiedAt, now: system.now(), isGrowing: path.endsWith('.md') },
    { signal },
  );
  const { unticked } = await store.following.read();
  const isReplying = (id: string): boolean => (views.activityOf(id) ?? 'unread') !== 'unread';
  let isStored = true;
  for (const record of result.ok && result.isFromOtherTool ? result.records : []) {
    signal.throwIfAborted();
    if (unticked.includes(record.id)) continue;
    const adopted = await store
      .adopt(record, { persist: true, arrivedAt: system.now(), unlessDeleted: true, isReplying })
      .catch(() => undefined);
    isStored &&= !!adopted && !adopted.unsaved;
  }
  return isStored;
}
