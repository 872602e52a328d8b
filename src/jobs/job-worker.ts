/** The host's side: a worker thread that starts with its first job, and ends when idle to give its memory back. */
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Job, JobHandler, JobOptions } from '../core/job';
import { serial } from '../core/serial';
import type { FromWorker, ToWorker } from './messages';
import type { JobTable } from './table';

type JobFor<Handler> =
  Handler extends JobHandler<infer Input, infer Output, infer Report> ? Job<Input, Output, Report> : never;

/** Jobs run one at a time, in order. Work that must not wait for other work gets a worker of its own. */
export class JobWorker {
  private thread: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;
  private readonly inTurn = serial();

  constructor(
    private readonly file: string,
    private readonly idleMs = 0,
  ) {}

  job<Name extends keyof JobTable>(name: Name): JobFor<JobTable[Name]> {
    const job: Job<unknown, unknown, unknown> = (input, options = {}) =>
      new Promise((resolve, reject) => {
        // Whoever cancels does not wait for the jobs ahead.
        const cancel = (): void => reject(options.signal?.reason as Error);
        options.signal?.addEventListener('abort', cancel);
        void this.inTurn(() => this.run(name, input, options))
          .then(resolve, reject)
          .finally(() => options.signal?.removeEventListener('abort', cancel));
      });
    return job as JobFor<JobTable[Name]>;
  }

  dispose(): void {
    void this.thread?.terminate();
    this.thread = undefined;
  }

  private async run(name: string, input: unknown, options: JobOptions<unknown>): Promise<unknown> {
    const { signal, onReport } = options;
    signal?.throwIfAborted();
    clearTimeout(this.idleTimer);
    const thread = (this.thread ??= this.startThread());
    const post = (message: ToWorker): void => thread.postMessage(message);
    const messages = on(thread, 'message', { signal, close: ['exit'] }) as AsyncIterable<[FromWorker]>;
    thread.ref();
    try {
      post({ kind: 'start', name, input });
      for await (const [message] of messages) {
        signal?.throwIfAborted();
        if (message.kind === 'failed') throw message.error;
        if (message.kind === 'done') return message.output;
        await onReport?.(message.piece);
        post({ kind: 'reported' });
      }
      throw new Error('The background work ended before it was finished. Try again.');
    } catch (error) {
      // Whatever a broken job left in the thread must not reach the next one.
      this.dispose();
      signal?.throwIfAborted();
      throw error;
    } finally {
      thread.unref();
      this.idleTimer = setTimeout(() => this.dispose(), this.idleMs).unref();
    }
  }

  private startThread(): Worker {
    // The editor's own flags, such as a debugger's port, do not suit a thread.
    const thread = new Worker(this.file, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 12 } });
    const forget = (): void => {
      if (this.thread === thread) this.thread = undefined;
    };
    return thread.on('error', forget).on('exit', forget);
  }
}
