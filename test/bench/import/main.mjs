/**
 * `node scripts/run.mjs test/bench/import/main.mjs [NAME...]` imports a large file of each shape, and prints the
 * time, the longest step and the peak memory. Each is read in a process of its own, with nothing else loaded.
 */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { FILES } from './files.mjs';

const wanted = process.argv.slice(2);
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-import-'));
const [reader, file] = ['measure.cjs', 'history'].map((name) => path.join(folder, name));
try {
  const entryPoints = [fileURLToPath(new URL('measure.mjs', import.meta.url))];
  buildSync({ entryPoints, outfile: reader, bundle: true, platform: 'node' });
  for (const [name, make] of Object.entries(FILES)) {
    if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) continue;
    fs.writeFileSync(file, make());
    console.log(`${name}: ${execFileSync(process.execPath, [reader, file], { encoding: 'utf8' }).trim()}`);
  }
} finally {
  fs.rmSync(folder, { recursive: true });
}
