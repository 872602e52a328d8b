/**
 * `npm run bench:import [-- NAME...]` imports a large file of each shape, and prints the time, the longest
 * block of the event loop and the peak memory. Each is imported in a process of its own.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { FILES } from './files.mjs';

/** The tests' way to the providers' loader works only under tsx. */
const directLoader = {
  name: 'direct-loader',
  setup: (bundle) =>
    bundle.onResolve({ filter: /load-server\.mjs$/ }, () => ({
      path: fileURLToPath(new URL('../../../src/providers/load.ts', import.meta.url)),
    })),
};

/** They build their own bundle, which a bundle cannot. The benchmark brings its own worker. */
const noTestWorkers = {
  name: 'no-test-workers',
  setup: (bundle) =>
    bundle.onLoad({ filter: /support.jobs\.mjs$/ }, () => ({ contents: 'export let inProcessWorker;' })),
};

const wanted = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-import-'));
const [reader, worker, file] = ['measure.js', 'worker.js', 'history'].map((name) => path.join(folder, name));
try {
  const entryPoints = {
    measure: fileURLToPath(new URL('measure.mjs', import.meta.url)),
    worker: fileURLToPath(new URL('../../../src/worker.ts', import.meta.url)),
  };
  await build({
    entryPoints,
    outdir: folder,
    mainFields: ['module', 'main'],
    bundle: true,
    minifyWhitespace: true,
    platform: 'node',
    plugins: [directLoader, noTestWorkers],
  });
  for (const [name, make] of Object.entries(FILES)) {
    if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) continue;
    fs.writeFileSync(file, make());
    console.log(
      `${name}: ${execFileSync(process.execPath, [reader, file, worker], { encoding: 'utf8' }).trim()}`,
    );
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
