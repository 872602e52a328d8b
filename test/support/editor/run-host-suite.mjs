// Runs test/host/index.cjs in an extension host: desktop VS Code's where it can be had, else code-server's.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { format, parseArgs } from 'node:util';
import { runTests } from '@vscode/test-electron';
import { findDesktop, hasDisplay } from '../../../scripts/lib/find-desktop.mjs';
import { main } from '../../../scripts/lib/main.mjs';
import { ROOT } from '../../../scripts/lib/paths.mjs';
import { profileAt, QUIET_SETTINGS, writeSettings } from '../../../scripts/lib/profile.mjs';
import { launchEditor } from './editor.mjs';
import { until } from './until.mjs';

const SUITE = path.join(ROOT, 'test', 'host', 'index.cjs');
const SUITE_TIMEOUT = 240_000;

// The workbench's own log comes through the same hook as the suite's output.
const WORKBENCH_LOG =
  /connection token|Creating a socket|reconnection-grace-time|Service Worker|additional builtin|^Canceled$/;

await main(async (args) => {
  const env = {
    CAIRN_HOST_OPTIONS: JSON.stringify(mochaOptions(args)),
    CAIRN_TEST_COUNTS: process.env.CAIRN_TEST_COUNTS,
  };
  if (hasDisplay()) {
    try {
      return await inDesktop(await findDesktop(), env);
    } catch (error) {
      if (fs.existsSync(env.CAIRN_TEST_COUNTS)) return 1;
      console.log(`Desktop VS Code did not run the suite (${error.message}), so code-server runs it.`);
    }
  }
  return inCodeServer(env);
});

function mochaOptions(args) {
  const options = {
    grep: { type: 'string', short: 'g' },
    fgrep: { type: 'string', short: 'f' },
    invert: { type: 'boolean', short: 'i' },
    bail: { type: 'boolean', short: 'b' },
    timeout: { type: 'string', short: 't' },
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  return { ...values, files: positionals.map((file) => path.resolve(file)) };
}

async function inDesktop({ application }, env) {
  const profile = profileAt(fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-')));
  const folder = path.join(profile.folder, 'project');
  fs.mkdirSync(folder);
  writeSettings(profile.userSettings, QUIET_SETTINGS);
  try {
    return await runTests({
      vscodeExecutablePath: application,
      extensionDevelopmentPath: ROOT,
      extensionTestsPath: SUITE,
      extensionTestsEnv: { ...env, CAIRN_HISTORY_FOLDER: profile.historyFolder },
      launchArgs: [folder, ...profile.flags],
    });
  } finally {
    fs.rmSync(profile.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function inCodeServer(env) {
  const editor = await launchEditor({ extensions: [], env });
  try {
    const page = await editor.browser.newPage();
    let exit;
    await page.exposeFunction('codeAutomationExit', (code) => (exit = { code }));
    await page.exposeFunction('codeAutomationLog', (_level, parts) => {
      const line = format(...parts);
      if (!WORKBENCH_LOG.test(line)) console.log(line);
    });

    const url = new URL(editor.server.url);
    const remote = (file) => `vscode-remote://${url.host}${encodeURI(file)}`;
    const payload = Object.entries({
      extensionDevelopmentPath: remote(ROOT),
      extensionTestsPath: remote(SUITE),
    });
    url.search = new URLSearchParams({ folder: editor.makeFolder(), payload: JSON.stringify(payload) });
    await page.goto(url.href);
    return (await until('the suite to end', () => exit, SUITE_TIMEOUT)).code;
  } finally {
    await editor.close();
  }
}
