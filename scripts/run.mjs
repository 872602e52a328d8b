// `node scripts/run.mjs FILE [args]` runs a script that imports TypeScript, in a scrubbed environment.
import fs from 'node:fs';
import path from 'node:path';
import { ensureDependencies } from './lib/dependencies.mjs';
import { main } from './lib/main.mjs';
import { exitCodeOf } from './lib/programs.mjs';

await main(async ([file, ...args]) => {
  if (!file) throw new Error('Usage: node scripts/run.mjs FILE [args]');
  if (!fs.existsSync(file)) throw new Error(`There is no file ${file}.`);
  await ensureDependencies();
  return exitCodeOf(process.execPath, ['--import', 'tsx', path.resolve(file), ...args]);
});
