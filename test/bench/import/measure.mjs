/**
 * Imports one file as Import History does: reads it in a worker, stores it, and shows its last conversation. Then
 * sends a first message there, and pastes 5 MB. Prints what that took. The memory is the whole process's.
 */
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { drained } from '../../../src/history/import/drained.ts';
import { readChats } from '../../../src/chat/history/read-chats.ts';
import { JobWorker } from '../../../src/jobs/job-worker.ts';
import { parsed } from '../../../src/history/import/json-values.ts';
import { openChatWindow } from '../../support/chat-window.mjs';

const MEGABYTE = 1024 * 1024;
const THREAD_TIME = '/proc/thread-self/schedstat';

/** In ms. Only Linux tells this thread's time from that of the collector's helpers, which block nothing. */
const processorTime = fs.existsSync(THREAD_TIME)
  ? () => parseInt(fs.readFileSync(THREAD_TIME, 'latin1')) / 1e6
  : () => Object.values(process.cpuUsage()).reduce((sum, time) => sum + time) / 1e3;

/** The most processor time that passes between two turns of the event loop, by phase. */
function watchBlocks() {
  const watch = { phase: 'reading', longest: {} };
  let [before, phase] = [processorTime(), watch.phase];
  setInterval(() => {
    const now = processorTime();
    watch.longest[phase] = Math.max(watch.longest[phase] ?? 0, Math.round(now - before));
    [before, phase] = [now, watch.phase];
  }, 2).unref();
  return watch;
}

async function measure(file, workerFile) {
  const root = path.join(path.dirname(file), 'storage');
  // The panel asks its server about the model.
  const server = http.createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const window = await openChatWindow({
    root,
    settings: { baseUrl },
    worker: new JobWorker(workerFile, 60_000),
    patienceMs: 300_000,
  });
  const { size } = fs.statSync(file);
  const start = performance.now();
  const watch = watchBlocks();
  const result = await readChats(
    { readChatFile: new JobWorker(workerFile).job('readChatFile') },
    { file, modifiedAt: 1, now: Date.now() },
  );
  if (!result.ok) throw new Error(result.problem);

  watch.phase = 'storing';
  const view = { show: (id) => ((watch.phase = 'showing'), window.view.show(id)) };
  const arrival = await importRecords(
    window.chat,
    view,
    drained(result.records),
    new AbortController().signal,
  );
  const [seconds, peak] = [(performance.now() - start) / 1000, peakKilobytes() / 1024];
  await window.drawn();
  watch.phase = 'first message';
  await window.say('Go on.');
  watch.phase = 'pasting';
  await window.do({ type: 'action', action: 'new' });
  const paste = 'A line of a long log, 12:00:01.\n'.repeat(160_000);
  for (const typed of ['', 'W', 'Wh', 'Why'])
    await window.do({ type: 'draft', text: paste + typed }).then(() => window.store.flush());
  watch.phase = 'closing';
  await window.close();
  fs.rmSync(root, { recursive: true });
  if (arrival.added !== result.conversations.length)
    throw new Error(`Not all came: ${JSON.stringify(arrival)}`);

  const typed = result.conversations.reduce((sum, each) => sum + each.typed, 0);
  const blocks = Object.entries(watch.longest)
    .filter(([phase]) => phase !== 'closing')
    .map(([phase, ms]) => `${ms} ms ${phase}`);
  console.log(
    `${Math.round(size / MEGABYTE)} MB, ${typed} typed in ${arrival.added}, ` +
      `${seconds.toFixed(1)} s (reading and parsing alone: ${parsingSeconds(file).toFixed(1)} s), longest block ${blocks.join(', ')}, ` +
      `peak ${Math.round(peak)} MB`,
  );
}

/** The floor: the file as text, and `JSON.parse` on each line that opens like JSON. */
function parsingSeconds(file) {
  const start = performance.now();
  const text = fs.readFileSync(file, 'utf8');
  if (parsed(text) === undefined) for (const line of text.split('\n')) if (line.startsWith('{')) parsed(line);
  return (performance.now() - start) / 1000;
}

/** On Linux, `maxRSS` starts from that of the process which made the file. */
function peakKilobytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'latin1'))[1]);
}

void measure(process.argv[2], process.argv[3]).then(() => process.exit());
