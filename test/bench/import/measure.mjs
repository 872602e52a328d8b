/**
 * Imports one file as Import History does: reads it, stores it, and shows its last conversation. Prints what that
 * took. The memory is the whole process's.
 */
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { importRecords } from '../../../src/chat/history/transfer.ts';
import { drained } from '../../../src/history/import/drained.ts';
import { readChatFile } from '../../../src/history/import/files/read-chat-file.ts';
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

async function measure(file) {
  const root = path.join(path.dirname(file), 'storage');
  // The panel asks its server about the model.
  const server = http.createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  const window = await openChatWindow({ root, settings: { baseUrl } });
  const { size } = fs.statSync(file);
  const start = processorTime();
  const watch = watchBlocks();
  const result = await readChatFile({ path: file, size, modifiedAt: 1 }, { now: Date.now() });
  if (!result.ok) throw new Error(result.problem);

  watch.phase = 'storing';
  const view = { show: (id) => ((watch.phase = 'showing'), window.view.show(id)) };
  const arrival = await importRecords(
    window.chat,
    view,
    drained(result.records),
    new AbortController().signal,
  );
  await window.drawn();
  await window.close();
  fs.rmSync(root, { recursive: true });
  if (arrival.added !== result.conversations.length)
    throw new Error(`Not all came: ${JSON.stringify(arrival)}`);

  const typed = result.conversations.reduce((sum, each) => sum + each.typed, 0);
  const blocks = Object.entries(watch.longest).map(([phase, ms]) => `${ms} ms ${phase}`);
  console.log(
    `${Math.round(size / MEGABYTE)} MB, ${typed} typed in ${arrival.added}, ` +
      `${((processorTime() - start) / 1000).toFixed(1)} s, longest block ${blocks.join(', ')}, ` +
      `peak ${Math.round(peakKilobytes() / 1024)} MB`,
  );
}

/** On Linux, `maxRSS` starts from that of the process which made the file. */
function peakKilobytes() {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'latin1'))[1]);
}

void measure(process.argv[2]).then(() => process.exit());
