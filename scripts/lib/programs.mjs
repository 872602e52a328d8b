// Finding and running other programs.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scrubbedEnv } from './environment.mjs';
import { ROOT } from './paths.mjs';

export function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The full path of the first of `names` that is on the PATH, or undefined. */
export function findOnPath(names, env = process.env) {
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  const endings = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => endings.map((ending) => name + ending))
    .flatMap((file) => folders.map((folder) => path.resolve(folder, file)))
    .find(isProgram);
}

/** Runs a program in this terminal and resolves to its exit code. It is ended if this process ends first. */
export function exitCodeOf(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: ROOT, env: scrubbedEnv(), stdio: 'inherit', ...options });
    const end = () => child.kill();
    process.once('exit', end);
    child.once('error', reject);
    child.once('close', (code) => {
      process.off('exit', end);
      resolve(code ?? 1);
    });
  });
}

/** Like exitCodeOf, but a failure throws. */
export async function run(program, args, options) {
  const code = await exitCodeOf(program, args, options);
  if (code !== 0) throw new Error(`"${[path.basename(program), ...args].join(' ')}" ended with code ${code}`);
}

/** Node skips 'exit' listeners when a signal ends it, and those listeners are what ends our children. */
export function exitOnSignals() {
  process.on('SIGHUP', () => process.exit(129));
  process.on('SIGINT', () => process.exit(130));
  process.on('SIGTERM', () => process.exit(143));
}
