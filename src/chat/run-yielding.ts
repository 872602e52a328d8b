/** Runs the core's long work without blocking the extension host. */
import type { Steps } from '../core/recall/steps';

const BUSY_MS = 8;

/** Undefined if the signal stopped the work. */
export async function runYielding<Result>(
  steps: Steps<Result>,
  signal: AbortSignal,
): Promise<Result | undefined> {
  let pauseAt = performance.now() + BUSY_MS;
  while (!signal.aborted) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    await new Promise(setImmediate);
    pauseAt = performance.now() + BUSY_MS;
  }
  return undefined;
}
