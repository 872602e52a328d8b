import assert from 'node:assert/strict';
import { runYielding } from '../../../src/chat/run-yielding.ts';

describe('long work', () => {
  function* workUntil(isOver) {
    const latest = Date.now() + 5000;
    while (!isOver()) {
      assert.ok(Date.now() < latest, 'Nothing else got to run.');
      yield;
    }
    return 'done';
  }

  it('lets other work run before it ends', async () => {
    let hasRun = false;
    setImmediate(() => (hasRun = true));
    assert.equal(
      await runYielding(
        workUntil(() => hasRun),
        new AbortController().signal,
      ),
      'done',
    );
  });

  it('ends without a result when it is stopped', async () => {
    const stop = new AbortController();
    setImmediate(() => stop.abort());
    assert.equal(
      await runYielding(
        workUntil(() => false),
        stop.signal,
      ),
      undefined,
    );
  });
});
