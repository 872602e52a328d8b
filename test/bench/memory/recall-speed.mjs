/** What indexing and searching 1,000 conversations of 100 exchanges costs, beside parsing their journals. */
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Conversation } from '../../../src/core/conversation/conversation.ts';
import { buildIndex } from '../../../src/core/recall/indexing.ts';
import { bestSources, pack, RESULT_BYTES } from '../../../src/core/recall/pack.ts';
import { splitPhrasings } from '../../../src/core/recall/query.ts';
import { rank } from '../../../src/core/recall/rank.ts';
import { quotesText } from '../../../src/core/recall/render.ts';
import { fillerChat } from './planted.mjs';
import { historyOf } from './policies.mjs';
import { printRows } from './recall.mjs';

const CONVERSATIONS = 1000;
const EXCHANGES = 100;
/** Filler has few words, so each reply also gets this much of Node's type declarations: prose and code. */
const REAL_LENGTH = 1500;
const LOADED_SOURCES = 5;
const RUNS = 7;
const QUERIES = {
  'rare words': 'zlib brotli dictionary',
  'common words': 'why is the parser cache slow',
  'three phrasings': 'slow parser cache | stream buffer size | socket timeout error',
};

function realText() {
  const folder = new URL('../../../node_modules/@types/node/', import.meta.url);
  const names = readdirSync(folder).filter((name) => name.endsWith('.d.ts'));
  return names.map((name) => readFileSync(new URL(name, folder), 'utf8').replace(/^[ */]+/gm, '')).join('\n');
}

function journalOf(number, real) {
  const pairs = fillerChat(number, EXCHANGES).map(([question, answer], turn) => {
    const from = ((number * EXCHANGES + turn) * 104_729) % (real.length - REAL_LENGTH);
    return [question, `${answer}\n${real.slice(from, from + REAL_LENGTH)}`];
  });
  return Buffer.from(
    historyOf(pairs)
      .entries.map((entry) => JSON.stringify(entry))
      .join('\n'),
  );
}

const parse = (journal) => journal.split('\n').map((line) => JSON.parse(line));
const load = (journal) => new Conversation(parse(journal.toString()));

/** The clock also counts other programs, and processor time other threads, so this takes the lesser. */
function stopwatch() {
  const [clock, usage] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(usage);
    return Math.min(performance.now() - clock, (user + system) / 1000);
  };
}

/** Runs the steps, and adds their time and their longest to `times`. */
function timed(steps, times) {
  for (;;) {
    const stop = stopwatch();
    const { done, value } = steps.next();
    const took = stop();
    times.total += took;
    times.longest = Math.max(times.longest, took);
    if (done) return value;
  }
}

async function usedBytes() {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  // Array buffers are freed on another thread.
  await sleep(200);
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** It loads the best sources from their journals, as a caller that keeps only indexes must. */
function* search(sources, journals, query) {
  const matches = yield* rank(sources, splitPhrasings(query));
  const loaded = new Map();
  for (const source of bestSources(matches, LOADED_SOURCES)) {
    loaded.set(source, load(journals[source]));
    yield;
  }
  const quotesOf = (chosen, from) => chosen.filter(({ source }) => source === from).map(({ quote }) => quote);
  return pack(matches, {
    exchangeOf: ({ source, message }) => loaded.get(source)?.exchange(message),
    render: (chosen) =>
      [...loaded].map(([source, each]) => quotesText(each, quotesOf(chosen, source))).join('\n'),
    roomBytes: RESULT_BYTES,
  });
}

export async function printRecallSpeed() {
  const real = realText();
  const journals = Array.from({ length: CONVERSATIONS }, (_, number) => journalOf(number, real));
  const before = await usedBytes();
  let parsing = 0;
  for (const journal of journals) {
    const text = journal.toString();
    const stop = stopwatch();
    parse(text);
    parsing += stop();
  }
  const building = { total: 0, longest: 0 };
  const sources = journals.map((journal) => ({
    index: timed(buildIndex(load(journal).exchanges), building),
  }));
  const added = (await usedBytes()) - before;

  const row = (name, { total, longest }) => [
    name,
    `${total.toFixed(0)} ms`,
    `${(total / parsing).toFixed(2)}x`,
    `${longest.toFixed(0)} ms`,
  ];
  const searches = Object.entries(QUERIES).map(([name, query]) => {
    const runs = Array.from({ length: RUNS }, () => ({ total: 0, longest: 0 }));
    for (const times of runs)
      if (timed(search(sources, journals, query), times).length === 0)
        throw new Error(`"${query}" found nothing.`);
    const longest = Math.max(...runs.map((times) => times.longest));
    return row(`recall, ${name}`, {
      total: runs.sort((a, b) => a.total - b.total)[RUNS >> 1].total,
      longest,
    });
  });
  const megabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;
  const size = megabytes(journals.reduce((sum, { length }) => sum + length, 0));
  printRows(
    `${CONVERSATIONS} conversations of ${EXCHANGES} exchanges, ${size} (goal: 0.10x, steps of 50 ms, 150 MB)`,
    ['time', 'over JSON.parse', 'longest step'],
    [
      ['JSON.parse', `${parsing.toFixed(0)} ms`],
      row('indexing, once', building),
      ...searches,
      ['memory of the indexes', megabytes(added)],
    ],
  );
}
