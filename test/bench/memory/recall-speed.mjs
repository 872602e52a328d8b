/** What a look-up costs over journals on the disk: across 1,000 conversations, and in one of 10,000 exchanges. */
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import esbuild from 'esbuild';
import { HOST_BUNDLE } from '../../../scripts/lib/bundles.mjs';
import { RESULT_BYTES } from '../../../src/history/recall/pack.ts';
import { folderOf } from '../../../src/storage/workspaces.ts';
import { History } from '../../support/history.mjs';
import { writeJournal } from '../../support/history-folder.mjs';
import { threadWorker } from '../../support/jobs.mjs';
import { openMcp } from '../../support/mcp-client.mjs';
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
const KEYSTROKES = ['s', 'soc', 'socket tim', '"the socket"'];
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
    return writeJournal(folder, id, history.entries);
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

/** A new window: a store with a worker that has read nothing yet. Its functions time one piece of work each. */
async function openWindow(root, conversation, scope) {
  const { createStore, LookUp } = await bundledLookUp(root);
  const worker = threadWorker({ idleMs: 600_000 });
  const store = createStore({
    root,
    workspace: WORKSPACE,
    memento: new FakeMemento(),
    historyJob: worker.job('history'),
  });
  const needs = {
    store,
    access: { scope },
    permission: { ask() {} },
    conversation: () => conversation,
    onProgress() {},
  };
  const lookUp = new LookUp('asking', needs);
  const timed = (work) => async (query) => {
    const stopTicking = watchBlocks();
    const stop = stopwatch();
    const found = await work(query);
    const times = { ...stop(), ...stopTicking() };
    if (found.length === 0) throw new Error(`"${query}" found nothing.`);
    return times;
  };
  const limits = { maxBytes: RESULT_BYTES, signal: new AbortController().signal };
  return {
    close: () => worker.dispose(),
    recall: timed(async (query) => (await lookUp.recall({ query }, limits)).quotes),
    search: timed((query) => store.askHistory('find', { query, shown: 30 })),
    index: timed(async () => {
      while (!(await store.askHistory('update')));
      return fs.readdirSync(folderOf(root, WORKSPACE)).filter((name) => name.endsWith('.index'));
    }),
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

/** Resident, for all threads. The engine gives pages back over several collections, and frees array buffers on another thread. */
async function usedMemory() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  for (let before = Infinity; ;) {
    collect();
    await sleep(500);
    const { rss } = process.memoryUsage();
    if (rss > before - 1e6) return rss;
    before = rss;
  }
}

/** From starting the packaged server to its first result, and its peak memory, which only Linux tells. */
async function timeMcp(root) {
  fs.writeFileSync(path.join(folderOf(root, WORKSPACE), 'workspace.json'), JSON.stringify({ path: root }));
  await esbuild.build({ ...HOST_BUNDLE, entryPoints: { mcp: HOST_BUNDLE.entryPoints.mcp }, outdir: root });
  const stop = stopwatch();
  const server = await openMcp(path.join(root, 'mcp.js'), root, { CAIRN_HISTORY_FOLDER: root });
  const found = await server.call('recall', { query: QUERIES['rare words'] });
  const { clock } = stop();
  const status = await fs.promises.readFile(`/proc/${server.pid}/status`, 'utf8').catch(() => '');
  await server.close();
  if (!found.includes('Conversation')) throw new Error(`The MCP server found nothing: ${found}`);
  return { clock, peak: /VmHWM:\s*(\d+)/.exec(status)?.[1] * 1024 };
}

async function printWorkspace(root) {
  const files = writeJournals(folderOf(root, WORKSPACE));
  const parsing = timeParsing(files);
  const rows = [['JSON.parse', milliseconds(parsing.clock), milliseconds(parsing.processor)]];
  const add = (name, times) => rows.push([name, ...cellsOf(times), (times.clock / parsing.clock).toFixed(2)]);
  const inNewWindow = async (work) => {
    const window = await openWindow(root, new History().conversation, 'workspace');
    await work(window).finally(window.close);
  };
  await inNewWindow(async ({ index }) => add('indexing from nothing', await index()));
  await inNewWindow(async ({ search }) => add('first search in a window', await search(KEYSTROKES.at(-2))));
  const mcp = await timeMcp(root);
  rows.push([
    'mcp.js, to its first recall',
    milliseconds(mcp.clock),
    megabytes(mcp.peak),
    '',
    '',
    (mcp.clock / parsing.clock).toFixed(2),
  ]);
  const before = await usedMemory();
  await inNewWindow(async ({ recall, search }) => {
    add('first recall in a window', await recall(QUERIES['rare words']));
    for (const [name, query] of Object.entries(QUERIES)) add(`later, ${name}`, await repeated(recall, query));
    for (const query of KEYSTROKES) add(`keystroke: ${query}`, await repeated(search, query));
    rows.push(['memory added', megabytes((await usedMemory()) - before)]);
  });
  rows.push(['after the worker has ended', megabytes((await usedMemory()) - before)]);
  const sizeOf = (ending) =>
    files.reduce((sum, file) => sum + fs.statSync(file.replace(/jsonl$/, ending)).size, 0);
  rows.push([
    'indexes on the disk',
    megabytes(sizeOf('index')),
    `${(sizeOf('index') / sizeOf('jsonl')).toFixed(2)} of journals`,
  ]);
  printRows(
    `${CONVERSATIONS} conversations of ${EXCHANGES} exchanges, ${megabytes(sizeOf('jsonl'))}`,
    [...HEADS, 'over parsing'],
    rows,
  );
}

async function printLongConversation(root) {
  const real = realText();
  const history = new History();
  for (let seed = 1; seed <= LONG_EXCHANGES / EXCHANGES; seed++) addExchanges(history, seed, real);
  trimAll(history);
  const folder = folderOf(root, WORKSPACE);
  fs.mkdirSync(folder, { recursive: true });
  const file = writeJournal(folder, 'asking', history.entries);
  const { recall, close } = await openWindow(root, history.conversation, 'conversation');
  const query = QUERIES['common words'];
  const rows = [
    ['first recall', ...cellsOf(await recall(query))],
    ['warm', ...cellsOf(await repeated(recall, query))],
  ];
  const known = history.entries.length;
  addExchanges(history, 0, real);
  trimAll(history);
  fs.appendFileSync(
    file,
    history.entries
      .slice(known)
      .map((entry) => `${JSON.stringify(entry)}\n`)
      .join(''),
  );
  rows.push([`after trimming ${EXCHANGES} more`, ...cellsOf(await recall(query))]);
  close();
  printRows(`One conversation with ${LONG_EXCHANGES} exchanges behind the cut`, HEADS, rows);
}

export async function printRecallSpeed() {
  await inScratchFolder(printWorkspace);
  await inScratchFolder(printLongConversation);
}
