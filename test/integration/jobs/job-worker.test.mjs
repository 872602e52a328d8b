import assert from 'node:assert/strict';
import { threadWorker } from '../../support/jobs.mjs';

describe('a worker', () => {
  let worker;
  const start = (idleMs) => threadWorker({ idleMs, entry: 'test/integration/jobs/sample-jobs.mjs' });
  beforeEach(() => void (worker = start(60_000)));
  afterEach(() => worker.dispose());

  it('gives each of two overlapping jobs its own reports, in order', async () => {
    const seen = [];
    const count = (name, to) => worker.job('count')(to, { onReport: (n) => void seen.push(name + n) });
    assert.deepEqual(await Promise.all([count('a', 3), count('b', 1)]), ['counted', 'counted']);
    assert.deepEqual(seen, ['a1', 'a2', 'a3', 'b1']);
  });

  it('keeps its thread between jobs', async () => {
    assert.equal(await worker.job('thread')(), await worker.job('thread')());
  });

  it('ends its thread when idle', async () => {
    worker = start(0);
    const first = await worker.job('thread')();
    await new Promise((resolve) => setTimeout(resolve));
    assert.notEqual(await worker.job('thread')(), first);
  });

  it('cancels a job that never yields, and does the next', async () => {
    const cancel = new AbortController();
    const onReport = () => void setImmediate(() => cancel.abort());
    const spinning = worker.job('spin')(null, { signal: cancel.signal, onReport });
    const next = worker.job('count')(1);
    await assert.rejects(spinning, { name: 'AbortError' });
    assert.equal(await next, 'counted');
  });

  for (const [job, message] of [
    ['fail', /JSON/],
    ['crash', /JSON/],
    ['exit', /ended before it was finished/],
  ]) {
    it(`loses only the job at hand to a ${job}`, async () => {
      const [broken, next] = [worker.job(job)(), worker.job('count')(2)];
      await assert.rejects(broken, message);
      assert.equal(await next, 'counted');
    });
  }

  it('ends a job whose report the host cannot take', async () => {
    const onReport = () => Promise.reject(new Error('The disk is full.'));
    await assert.rejects(worker.job('count')(5, { onReport }), /disk is full/);
    assert.equal(await worker.job('count')(1), 'counted');
  });
});
