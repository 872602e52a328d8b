/** Imports one file, and prints what that took. The memory is the whole process's, with the file's bytes. */
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { readImport } from '../../../src/core/import/read-import.ts';

const MEGABYTE = 1024 * 1024;
const bytes = fs.readFileSync(process.argv[2]);
const work = readImport(bytes, { now: 1, digest: (text) => createHash('sha256').update(text).digest('hex') });
const start = performance.now();
let [longest, peak, sampledAt] = [0, 0, 0];
let step;
do {
  const before = performance.now();
  step = work.next();
  longest = Math.max(longest, performance.now() - before);
  if (before - sampledAt < 10 && !step.done) continue;
  sampledAt = before;
  peak = Math.max(peak, process.memoryUsage.rss());
} while (!step.done);

if (!step.value.ok) throw new Error(step.value.problem);
const typed = step.value.conversations.reduce((sum, each) => sum + each.typed, 0);
const seconds = ((performance.now() - start) / 1000).toFixed(1);
console.log(
  `${Math.round(bytes.length / MEGABYTE)} MB, ${typed} typed, ${seconds} s, ` +
    `longest step ${Math.round(longest)} ms, peak ${Math.round(peak / MEGABYTE)} MB`,
);
