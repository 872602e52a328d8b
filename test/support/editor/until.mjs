// Waits on a condition.
import { setTimeout as pause } from 'node:timers/promises';

export const PATIENCE = 30_000;

/** Resolves to the first truthy result of `check`. `what` completes "Gave up waiting for ...". */
export async function until(what, check, timeout = PATIENCE) {
  const giveUpAt = performance.now() + timeout;
  do {
    const result = await check();
    if (result) return result;
    await pause(25);
  } while (performance.now() < giveUpAt);
  throw new Error(`Gave up waiting for ${what} after ${timeout / 1000} s.`);
}

/** Whether one of Playwright's waits ends in time. */
export function succeeds(wait) {
  return wait.then(
    () => true,
    () => false,
  );
}
