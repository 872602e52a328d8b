/** Long work that runs in a worker. All that passes in or out is copied, so it must be plain data. */

/** The work itself. Awaiting `report` waits until the host has dealt with that piece. */
export type JobHandler<Input, Output, Report = never> = (
  input: Input,
  report: (piece: Report) => Promise<void>,
) => Output | Promise<Output>;

export interface JobOptions<Report> {
  /** Ends the worker, and the job rejects with the signal's reason. */
  signal?: AbortSignal;
  onReport?: (piece: Report) => void | Promise<void>;
}

/** The host's way to start it. It rejects with a message for the user if the work throws or its worker dies. */
export type Job<Input, Output, Report = never> = (
  input: Input,
  options?: JobOptions<Report>,
) => Promise<Output>;
