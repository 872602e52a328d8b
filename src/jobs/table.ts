/** Every job that a worker can do. */
import type { JobHandler } from '../core/job';

export const JOBS = {} satisfies Record<string, JobHandler<never, unknown, never>>;

export type JobTable = typeof JOBS;
