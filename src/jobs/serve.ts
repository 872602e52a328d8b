/** The worker's side: does each job that the host sends. */
import type { MessagePort } from 'node:worker_threads';
import type { JobHandler } from '../core/job';
import type { FromWorker, ToWorker } from './messages';

export function serveJobs(
  host: MessagePort,
  jobs: Record<string, JobHandler<never, unknown, unknown>>,
): void {
  const post = (message: FromWorker): void => host.postMessage(message);
  const awaitingHost: (() => void)[] = [];
  const report = (piece: unknown): Promise<void> =>
    new Promise((resolve) => {
      post({ kind: 'report', piece });
      awaitingHost.push(resolve);
    });

  async function start(name: string, input: unknown): Promise<void> {
    try {
      const handler = jobs[name];
      if (!handler) throw new Error(`The worker has no job "${name}".`);
      post({ kind: 'done', output: await handler(input as never, report) });
    } catch (error) {
      post({ kind: 'failed', error });
    }
  }

  host.on('message', (message: ToWorker) => {
    if (message.kind === 'start') void start(message.name, message.input);
    else awaitingHost.shift()?.();
  });
}
