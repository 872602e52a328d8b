/** Notices other windows' writes and holds: by watching, and by polling for what watching cannot see. */
import { type FSWatcher, watch } from 'node:fs';
import { JOURNAL, locksFolder } from '../../disk/layout';

const POLL_MS = 500;
/** Network disks send no events, and a watcher goes silent when its folder is replaced. */
const POLLS_PER_CHECK = 10;

export interface Watching {
  name: string;
  /** True while a change may come without an event: a holder's death, or room on the disk. */
  needsPolling: () => boolean;
  check: () => Promise<void>;
  /** Another conversation's journal was created, rewritten or removed. */
  onOtherReplaced: () => void;
  onOtherGrown: () => void;
}

/** Gives the function that stops it. */
export function watchFolder(
  folder: string,
  { name, needsPolling, check, onOtherReplaced, onOtherGrown }: Watching,
): () => void {
  let watchers: FSWatcher[] = [];
  let isChecking = false;
  let isDue = false;
  let isStopped = false;
  let polls = 0;

  const checkSoon = async (): Promise<void> => {
    isDue = true;
    if (isChecking) return;
    isChecking = true;
    try {
      while (isDue && !isStopped) {
        isDue = false;
        await check();
      }
    } finally {
      isChecking = false;
    }
  };
  const onEvent = (event: string, file: string | null): void => {
    if (!file || file === name + JOURNAL || file.startsWith(`${name}.hold.`)) void checkSoon();
    else if (file.endsWith(JOURNAL)) (event === 'rename' ? onOtherReplaced : onOtherGrown)();
  };
  const folders = [folder, locksFolder(folder)];
  const watchAfresh = (): void => {
    for (const watcher of watchers) watcher.close();
    watchers = folders.flatMap((path) => tryWatch(path, onEvent));
  };

  watchAfresh();
  const timer = setInterval(() => {
    const isUnsure = watchers.length < folders.length || ++polls % POLLS_PER_CHECK === 0;
    if (isUnsure) watchAfresh();
    if (isUnsure || needsPolling()) void checkSoon();
  }, POLL_MS).unref();

  return () => {
    isStopped = true;
    clearInterval(timer);
    for (const watcher of watchers) watcher.close();
  };
}

/** A folder that is not there yet, or cannot be watched, is left to the poll. */
function tryWatch(path: string, onEvent: (event: string, file: string | null) => void): FSWatcher[] {
  try {
    const watcher = watch(path, { persistent: false }, onEvent);
    return [watcher.on('error', () => watcher.close())];
  } catch {
    return [];
  }
}
