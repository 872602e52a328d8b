/** Long work as a generator that pauses every few milliseconds, so that its caller can let other work run. */

export type Steps<Result> = Generator<void, Result, void>;

/** Runs the work to its end without a pause. */
export function runAtOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
