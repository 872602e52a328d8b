// The layers of `npm test`, and how a layer's outcome is counted.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { scrubbedEnv } from './environment.mjs';
import { findChromium } from './find-chromium.mjs';
import { findCodeServer } from './find-code-server.mjs';
import { ROOT } from './paths.mjs';
import { exitCodeOf, run } from './programs.mjs';

const MOCHA = path.join(ROOT, 'node_modules', 'mocha', 'bin', 'mocha.js');
const REPORTER = path.join(ROOT, 'test', 'support', 'counting-reporter.cjs');

function once(task) {
  let result;
  return () => (result ??= task());
}

const vsix = once(() => run(process.execPath, [path.join(ROOT, 'scripts', 'package.mjs')]));
const chromium = once(findChromium);
const codeServer = once(findCodeServer);

/** Mocha's arguments for the tests in a folder. A test file among the user's arguments runs alone. */
function mocha(folder, ...options) {
  return (args) => {
    const files = args.some((arg) => arg.endsWith('.test.mjs')) ? [] : [`test/${folder}/**/*.test.mjs`];
    return [MOCHA, '--reporter', REPORTER, '--forbid-only', '--exit', ...options, ...files, ...args];
  };
}

/** Each test file has folders and ports of its own. The editor's layers fill two cores with one file. */
const IN_PARALLEL = ['--parallel', '--jobs', String(Math.min(os.availableParallelism(), 4))];

/** `needs` are fetched or built first, outside any test's timeout. `nodeArgs` makes Node's command line. */
export const LAYERS = {
  unit: { needs: [], nodeArgs: mocha('unit', ...IN_PARALLEL) },
  integration: { needs: [], nodeArgs: mocha('integration', ...IN_PARALLEL) },
  panel: { needs: [vsix, chromium], nodeArgs: mocha('panel', ...IN_PARALLEL) },
  host: { needs: [vsix], nodeArgs: (args) => ['test/support/editor/run-host-suite.mjs', ...args] },
  journeys: {
    needs: [vsix, chromium, codeServer],
    // A busy editor now and then drops a key. The reporter prints each first failure.
    nodeArgs: mocha(
      'journeys',
      '--require=./test/support/editor/shared.mjs',
      '--timeout=120000',
      '--retries=1',
    ),
  },
};

/** Resolves to `{ passed, failed, problem? }`. A layer that cannot run, or runs no test, has one failure. */
export async function runLayer({ needs, nodeArgs }, args) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-counts-'));
  const countsFile = path.join(scratch, 'counts.json');
  const removeScratch = () => fs.rmSync(scratch, { recursive: true });
  process.once('exit', removeScratch);
  try {
    for (const need of needs) await need();
    const env = { ...scrubbedEnv(), CAIRN_TEST_COUNTS: countsFile };
    const code = await exitCodeOf(process.execPath, nodeArgs(args), { env });
    if (!fs.existsSync(countsFile)) throw new Error(`It ended with code ${code} and no results.`);

    const { passed, failed } = JSON.parse(fs.readFileSync(countsFile, 'utf8'));
    if (passed + failed === 0) throw new Error('It ran no test.');
    if (failed === 0 && code !== 0) return { passed, failed: 1, problem: `It ended with code ${code}.` };
    return { passed, failed };
  } catch (error) {
    return { passed: 0, failed: 1, problem: error.message };
  } finally {
    process.off('exit', removeScratch);
    removeScratch();
  }
}
