// Installs the project's packages if they are missing, so that a fresh clone needs no `npm install`.
import fs from 'node:fs';
import path from 'node:path';
import { scrubbedEnv } from './environment.mjs';
import { ROOT } from './paths.mjs';
import { run } from './programs.mjs';

const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined);

/** Whether every package that package.json names is installed at the version in the lock file. */
function dependenciesAreInstalled() {
  const { dependencies, devDependencies } = readJson(path.join(ROOT, 'package.json'));
  const { packages } = readJson(path.join(ROOT, 'package-lock.json'));
  // npm writes this file last, so an interrupted install lacks it.
  const installed = readJson(path.join(ROOT, 'node_modules', '.package-lock.json'))?.packages ?? {};
  return Object.keys({ ...dependencies, ...devDependencies })
    .map((name) => `node_modules/${name}`)
    .every((folder) => folder in installed && installed[folder].version === packages[folder]?.version);
}

export async function ensureDependencies() {
  if (dependenciesAreInstalled()) return;
  console.log('Installing packages with npm ci');
  const npmSettings = Object.entries(process.env).filter(([name]) => /^npm_config_/i.test(name));
  const env = { ...scrubbedEnv(), ...Object.fromEntries(npmSettings) };
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  // On Windows npm is a batch file, which only a shell can run.
  await run('npm', args, { env, shell: process.platform === 'win32' });
}
