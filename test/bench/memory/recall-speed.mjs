/** What a look-up costs over journals on the disk: across 1,000 conversations, and in one of 10,000 exchanges. */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { RESULT_BYTES } from '../../../src/core/recall/pack.ts';
import { headerLine } from '../../../src/disk/journal-format.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { History } from '../../support/history.mjs';
import { FakeMemento } from '../../support/memento.mjs';
import { bundledLookUp } from './bundled.mjs';
import { fillerChat } from './planted.mjs';
import { inScratchFolder, printRows, trimAll } from './recall.mjs';

const CONVERSATIONS = 1000;
const EXCHANGES = 100;
const LONG_EXCHANGES = 10_000;
/** Filler has few words, so each reply also gets this much of Node's type declarations: prose and code. */
const REAL_LENGTH = 1500;
const RUNS = 7;
const TICK_MS = 5;
const WORKSPACE = { uri: '', name: 'No folder' };
const QUERIES = {
  'rare words': 'zlib brotli dictionary',
  'common words': 'why is the parser cache slow',
  'three phrasings': 'slow parser cache | stream buffer size | socket timeout error',
};
const HEADS = ['clock', 'processor', 'longest block', 'in processor time'];

const milliseconds = (time) => `${time.toFixed(0)} ms`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;
const cellsOf = ({ clock, processor, block, busy }) => [clock, processor, block, busy].map(milliseconds);

function realText() {
  const folder = new URL('../../../node_modules/@types/node/', import.meta.url);
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.d.ts'));
  return names
    .map((name) => fs.readFileSync(new URL(name, folder), 'utf8').replace(/^[ */]+/gm, ''))
    .join('\n');
}

function addExchanges(history, seed, real) {
  for (const [turn, [question, answer]] of fillerChat(seed, EXCHANGES).entries()) {
    const from = ((seed * EXCHANGES + turn) * 104_729) % (real.length - REAL_LENGTH);
    history.exchange(question, `${answer}\n${real.slice(from, from + REAL_LENGTH)}`);
  }
}

/** Gives the files. */
function writeJournals(folder) {
  const real = realText();
  fs.mkdirSync(folder, { recursive: true });
  return Array.from({ length: CONVERSATIONS }, (_, number) => {
    const id = `c${number}`;
    const history = new History({ idPrefix: `${id}-`, startAt: Date.UTC(2025, 0, 1, number) });
    addExchanges(history, number, real);
    const file = path.join(folder, `${id}.jsonl`);
    const lines = history.entries.map((entry) => `${JSON.stringify(entry)}\n`);
    fs.writeFileSync(file, headerLine({ generation: id, id }) + lines.join(''));
    return file;
  });
}

/** Processor time counts every thread, the collector's and the disk's too. The clock also counts other programs. */
function stopwatch() {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  return () => {
    const { user, system } = process.cpuUsage(usage);
    return { clock: performance.now() - start, processor: (user + system) / 1000 };
  };
}

/** The longest gap between two ticks of a timer, and the longest for which this process was at work. */
function watchBlocks() {
  const longest = { block: 0, busy: 0 };
  let lap = stopwatch();
  const tick = () => {
    const { clock, processor } = lap();
    longest.block = Math.max(longest.block, clock);
    longest.busy = Math.max(longest.busy, Math.min(clock, processor));
    lap = stopwatch();
  };
  const timer = setInterval(tick, TICK_MS);
  return () => {
    tick();
    clearInterval(timer);
    return longest;
  };
}

/** `JSON.parse` alone: reading and decoding the files is not counted. */
function timeParsing(files) {
  const total = { clock: 0, processor: 0 };
  for (const file of files) {
    const lines = fs.readFileSync(file, 'utf8').trimEnd().split('\n');
    const stop = stopwatch();
    for (const line of lines) JSON.parse(line);
    for (const [name, time] of Object.entries(stop())) total[name] += time;
  }
  return total;
}

/** Gives a function that times one `recall`. */
async function timedRecall(root, conversation, scope) {
  const { createStore, Indexes, LookUp } = await bundledLookUp(root);
  const store = createStore({ root, workspace: WORKSPACE, memento: new FakeMemento() });
  const needs = { store, indexes: new Indexes(store.reader), scope: () => scope, onProgress: () => {} };
  const lookUp = new LookUp('asking', needs);
  return async (query) => {
    const stopTicking = watchBlocks();
    const stop = stopwatch();
    const call = { name: 'recall', input: { query } };
    const { quotes, text } = await lookUp.answer(
      conversation,
      call,
      RESULT_BYTES,
      new AbortController().signal,
    );
    const times = stop();
    const blocks = stopTicking();
    if (quotes.length === 0 || text) throw new Error(`"${query}" failed. ${text}`);
    return { ...times, ...blocks };
  };
}

/** The median times, and the longest block of all runs. */
async function repeated(recall, query) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await recall(query));
  const sorted = (name) => runs.map((run) => run[name]).sort((a, b) => a - b);
  const median = (name) => sorted(name)[RUNS >> 1];
  return {
    clock: median('clock'),
    processor: median('processor'),
    block: sorted('block').at(-1),
    busy: sorted('busy').at(-1),
  };
}

/** The engine gives pages back over several collections, and frees array buffers on another thread. */
async function usedMemory() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  for (let before = Infinity; ;) {
    collect();
    await sleep(500);
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    if (rss > before - 1e6) return { held: heapUsed + arrayBuffers, resident: rss };
    before = rss;
  }
}

async function printWorkspace(root) {
  const files = writeJournals(folderOf(root, WORKSPACE));
  const parsing = timeParsing(files);
  const recall = await timedRecall(root, new History().conversation, 'workspace');
  const before = await usedMemory();
  const rows = [
    ['JSON.parse', milliseconds(parsing.clock), milliseconds(parsing.processor)],
    ['first recall', ...cellsOf(await recall(QUERIES['rare words']))],
  ];
  for (const [name, query] of Object.entries(QUERIES)) {
    const times = await repeated(recall, query);
    const ratios = ['clock', 'processor'].map((kind) => (times[kind] / parsing[kind]).toFixed(2));
    rows.push([`warm, ${name}`, ...cellsOf(times), ratios.join(', ')]);
  }
  const after = await usedMemory();
  // This keeps the indexes alive until they have been weighed.
  await recall(QUERIES['rare words']);
  for (const kind of ['held', 'resident'])
    rows.push([`memory added, ${kind}`, megabytes(after[kind] - before[kind])]);
  const size = megabytes(files.reduce((sum, file) => sum + fs.statSync(file).size, 0));
  printRows(
    `${CONVERSATIONS} conversations of ${EXCHANGES} exchanges, ${size} (goal: blocks of 50 ms, 0.10 of parsing, 150 MB)`,
    [...HEADS, 'over parsing'],
    rows,
  );
}

async function printLongConversation(root) {
  const real = realText();
  const history = new History();
  for (let seed = 1; seed <= LONG_EXCHANGES / EXCHANGES; seed++) addExchanges(history, seed, real);
  trimAll(history);
  const recall = await timedRecall(root, history.conversation, 'conversation');
  const query = QUERIES['common words'];
  const rows = [
    ['first recall', ...cellsOf(await recall(query))],
    ['warm', ...cellsOf(await repeated(recall, query))],
  ];
  addExchanges(history, 0, real);
  trimAll(history);
  rows.push([`after trimming ${EXCHANGES} more`, ...cellsOf(await recall(query))]);
  printRows(`One conversation with ${LONG_EXCHANGES} exchanges behind the cut`, HEADS, rows);
}

export async function printRecallSpeed() {
  await inScratchFolder(printWorkspace);
  await inScratchFolder(printLongConversation);
}
