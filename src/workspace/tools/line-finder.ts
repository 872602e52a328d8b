/** Finds a query in the lines of a text: a literal at once, and a regular expression in a thread that can be ended. */
import { Worker } from 'node:worker_threads';
import { serial } from '../../core/serial';
import { Refusal } from '../refusal';

const PATIENCE_MS = 2000;

export interface LineFinder {
  /** For each line that matches, its index and the column of the match. */
  find(text: string): Promise<[number, number][]>;
  close(): void;
}

export function literalFinder(query: string): LineFinder {
  return {
    find: (text) =>
      Promise.resolve(
        (text.includes(query) ? text.split('\n') : []).flatMap((line, index): [number, number][] =>
          line.includes(query) ? [[index, line.indexOf(query)]] : [],
        ),
      ),
    close: () => undefined,
  };
}

const MATCHING = `
  const { parentPort, workerData: pattern } = require('node:worker_threads');
  parentPort.on('message', (text) => parentPort.postMessage(
    text.split('\\n').map((line, index) => [index, line.search(pattern)]).filter(([, column]) => column >= 0),
  ));
`;

/** Its failure ends the search, unlike that of one file. */
export class SlowPattern extends Error {}

export function patternFinder(query: string): LineFinder {
  const worker = new Worker(MATCHING, { eval: true, workerData: patternOf(query), execArgv: [] });
  const inOrder = serial();
  let isClosed = false;
  const ask = (text: string): ReturnType<LineFinder['find']> =>
    new Promise((resolve, reject) => {
      if (isClosed) return resolve([]);
      const timer = setTimeout(() => reject(new SlowPattern()), PATIENCE_MS);
      worker.once('message', (found: [number, number][]) => {
        clearTimeout(timer);
        resolve(found);
      });
      worker.postMessage(text);
    });
  // A pattern that exhausts the stack gets no answer, and so counts as slow.
  worker.on('error', () => undefined);
  return {
    find: (text) => inOrder(() => ask(text)),
    close: () => {
      isClosed = true;
      void worker.terminate();
    },
  };
}

/** Models write `(?i)` as other dialects have it. */
function patternOf(query: string): RegExp {
  try {
    return new RegExp(query.replace(/^\(\?i\)/, ''), query.startsWith('(?i)') ? 'i' : '');
  } catch (error) {
    throw new Refusal(error instanceof Error ? error.message : 'That is no regular expression.');
  }
}
