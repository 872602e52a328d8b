/** Workers for tests and benchmarks. */
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { serial } from '../../src/core/serial.ts';
import { JobWorker } from '../../src/jobs/job-worker.ts';
import { createJobs } from '../../src/jobs/table.ts';

/** Does a worker's jobs on this thread, which is quicker to start. Data is copied, as it is between threads. */
export function inProcessWorker() {
  const [jobs, inTurn] = [createJobs(), serial()];
  const job =
    (name) =>
    (input, { signal, onReport } = {}) =>
      inTurn(async () => {
        signal?.throwIfAborted();
        const output = await jobs[name](structuredClone(input), async (piece) => {
          signal?.throwIfAborted();
          await onReport?.(structuredClone(piece));
        });
        signal?.throwIfAborted();
        return structuredClone(output);
      });
  return { job, dispose: () => undefined };
}

const bundles = new Map();

/** A real thread, on a bundle of `entry` that is built once for each process. */
export function threadWorker({ idleMs, entry = 'src/worker.ts' } = {}) {
  if (!bundles.has(entry)) {
    const folder = mkdtempSync(path.join(os.tmpdir(), 'cairn-worker-'));
    process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
    const outfile = path.join(folder, 'worker.js');
    const options = { bundle: true, platform: 'node', mainFields: ['module', 'main'] };
    buildSync({ ...options, absWorkingDir: ROOT, entryPoints: [entry], outfile });
    bundles.set(entry, outfile);
  }
  return new JobWorker(bundles.get(entry), idleMs);
}
