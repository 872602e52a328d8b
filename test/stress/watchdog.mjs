/** Ends this process when it passes a cap. It runs on its own thread, so that it also catches a hang. */
import fs from 'node:fs';
import { isMainThread, Worker, workerData } from 'node:worker_threads';

/** Gives the function that stops it. */
export function startWatchdog(name, caps) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { name, ...caps }, execArgv: [] });
  return () => worker.terminate();
}

function watch({ name, megabytes, seconds }) {
  const fail = (cap) => {
    fs.writeSync(2, `${name} FAILED: it took more than ${cap}.\n`);
    process.kill(process.pid, 'SIGKILL');
  };
  setTimeout(() => fail(`${seconds} s`), seconds * 1000);
  setInterval(() => {
    if (process.memoryUsage.rss() > megabytes * 2 ** 20) fail(`${megabytes} MB`);
  }, 100);
}

if (!isMainThread) watch(workerData);
