/** Takes the waiting out of storage, for tests that repeat one action hundreds of times. */
import fs from 'node:fs/promises';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

/** Call it in a `describe`. Syncs and the pauses between retries are still called, and return at once. */
export function quickDisk() {
  let restore;
  before(async () => {
    const file = await fs.open(new URL(import.meta.url));
    const handle = Object.getPrototypeOf(file);
    await file.close();
    const [{ sync, datasync }, { setTimeout }] = [handle, timers];
    restore = () => {
      Object.assign(handle, { sync, datasync });
      timers.setTimeout = setTimeout;
      syncBuiltinESMExports();
    };
    handle.sync = handle.datasync = async () => {};
    timers.setTimeout = (_, value, options) => timers.setImmediate(value, options);
    syncBuiltinESMExports();
  });
  after(() => restore());
}
