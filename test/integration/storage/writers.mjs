/** Starts writers as real processes, kills them, and counts what was lost. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { SHOP, until } from './disk.mjs';

/** Bundled once, because compiling at each start would take most of the time. */
function scriptIn(disk) {
  const outfile = path.join(disk.base, 'writer.mjs');
  const entryPoints = [fileURLToPath(new URL('writer-process.mjs', import.meta.url))];
  if (!fs.existsSync(outfile))
    buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm' });
  return outfile;
}

/** `fileBlocks` limits the size of any file that it writes, as `ulimit -f` does. */
export function startWriter(disk, { fileBlocks, ...options }) {
  const node = [
    process.execPath,
    scriptIn(disk),
    JSON.stringify({ root: disk.root, workspace: SHOP, ...options }),
  ];
  const [command, ...args] = fileBlocks
    ? ['sh', '-c', `ulimit -f ${fileBlocks}; exec "$@"`, 'sh', ...node]
    : node;
  const child = spawn(command, args, { env: { PATH: process.env.PATH }, stdio: ['pipe', 'pipe', 'inherit'] });
  const reports = [];
  createInterface({ input: child.stdout }).on('line', (line) => reports.push(JSON.parse(line)));
  const ended = once(child, 'close');
  const kill = async () => {
    child.kill('SIGKILL');
    await ended;
  };
  return { reports, ended, kill };
}

/** Kills a writer `kills` times, each at a seeded moment, and opens its conversation after each. */
export async function killWriters(disk, { kills, seed }) {
  const tally = { confirmed: 0, lost: 0, doubled: 0, blocked: 0, locksLeft: 0, damaged: 0 };
  const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 120 })), { numRuns: kills, seed });
  for (const [round, moment] of moments.entries()) {
    const id = `killed-${Math.floor(round / 10)}`;
    const writer = startWriter(disk, { id, turns: 1e6, padding: round % 3 === 0 ? 20_000 : 0 });
    await until(() => writer.reports.length > 0);
    await sleep(moment);
    await writer.kill();
    if (fs.readdirSync(path.join(disk.folder, 'locks')).length > 0) tally.locksLeft++;

    const shown = await disk.window().open(id);
    const release = await shown.lockForReply();
    await release?.();
    await shown.close();
    const journal = fs.readFileSync(disk.journal(id), 'utf8');
    if (!release || writer.reports.some(({ saving }) => saving.kind !== 'saved')) tally.blocked++;
    if (shown.problems.length > 0) tally.damaged++;
    for (const report of writer.reports) {
      const start = `{"id":"${report.id}"`;
      tally.confirmed++;
      if (!shown.conversation.entry(report.id)) tally.lost++;
      if (journal.indexOf(start) !== journal.lastIndexOf(start)) tally.doubled++;
    }
  }
  return tally;
}
