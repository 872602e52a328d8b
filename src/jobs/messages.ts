/** What passes between the host and a worker, which has one job at a time. */

export type ToWorker = { kind: 'start'; name: string; input: unknown } | { kind: 'reported' };

export type FromWorker =
  { kind: 'report'; piece: unknown } | { kind: 'done'; output: unknown } | { kind: 'failed'; error: unknown };
