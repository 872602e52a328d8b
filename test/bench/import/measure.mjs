/** Imports one file, and prints what that took. The memory is the whole process's, with the file's bytes. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { readImport } from '../../../src/core/import/read-import.ts';

const MEGABYTE = 1024 * 1024;
const bytes = fs.readFileSync(process.argv[2]);
const work = readImport(bytes, { now: 1, digest: (text) => createHash('sha256').update(text).digest('hex') });
const start = performance.now();
let [longest, longestBusy, peak, sampledAt] = [0, 0, 0, 0];
let usage = process.cpuUsage();
let step;
do {
  const before = performance.now();
  step = work.next();
  const after = performance.now();
  longest = Math.max(longest, after - before);
  if (after - sampledAt < 2 && !step.done) continue;
  // On a busy machine a step also waits for a core. Processor time bounds what it would take on an idle one.
  const { user, system } = process.cpuUsage(usage);
  longestBusy = Math.max(longestBusy, Math.min(after - before, (user + system) / 1000));
  usage = process.cpuUsage();
  sampledAt = after;
  peak = Math.max(peak, process.memoryUsage.rss());
} while (!step.done);

if (!step.value.ok) throw new Error(step.value.problem);
const typed = step.value.conversations.reduce((sum, each) => sum + each.typed, 0);
const seconds = ((performance.now() - start) / 1000).toFixed(1);
console.log(
  `${Math.round(bytes.length / MEGABYTE)} MB, ${typed} typed, ${seconds} s, ` +
    `longest step ${Math.round(longest)} ms (${Math.round(longestBusy)} ms of processor time), peak ${Math.round(peak / MEGABYTE)} MB`,
);
