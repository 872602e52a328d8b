/** Keeps the indexes on the disk up to date, in the background, once the history has been still for a while. */
import type { Store } from '../ports/store';

const STILL_MS = 5000;

/** Gives the function that stops it. */
export function indexWhenIdle(store: Pick<Store, 'askHistory' | 'onChange'>): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let round = 0;
  const update = async (own: number): Promise<void> => {
    // In slices, so that a look-up need not wait for all of it. One that fails is made up for by that look-up.
    for (let isDone = false; !isDone && own === round;)
      isDone = await store.askHistory('update', undefined).catch(() => true);
  };
  const cancel = (): void => {
    clearTimeout(timer);
    round++;
  };
  const updateSoon = (): void => {
    cancel();
    timer = setTimeout(() => void update(round), STILL_MS).unref();
  };
  const stopListening = store.onChange(updateSoon);
  updateSoon();
  return () => {
    stopListening();
    cancel();
  };
}
