/** A worker whose jobs end in each of the ways that a job can. */
import { parentPort, threadId } from 'node:worker_threads';
import { serveJobs } from '../../../src/jobs/serve.ts';

serveJobs(parentPort, {
  thread: () => threadId,
  count: async (to, report) => {
    for (let n = 1; n <= to; n++) await report(n);
    return 'counted';
  },
  spin: async (_, report) => {
    await report('spinning');
    for (;;);
  },
  fail: () => JSON.parse('{'),
  exit: () => process.exit(3),
  crash: () => new Promise(() => setImmediate(() => JSON.parse('['))),
});
