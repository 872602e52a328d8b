// Gets a Chromium for Playwright: an installed one, else Debian's, else Playwright's own download.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { scrubbedEnv } from './environment.mjs';
import { firstThatWorks } from './fallbacks.mjs';
import { cacheFolder, ROOT } from './paths.mjs';
import { findOnPath, isProgram, run } from './programs.mjs';

const NAMES = ['chromium', 'google-chrome', 'google-chrome-stable', 'chromium-browser', 'microsoft-edge'];
const MAC_APPS = ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
  (name) => `/Applications/${name}.app/Contents/MacOS/${name}`,
);
const ADVICE = 'Install Chromium or Chrome, or set CAIRN_CHROMIUM to its path, and run this again.';

/** Resolves to the browser's path. */
export async function findChromium() {
  const chosen = process.env.CAIRN_CHROMIUM;
  if (chosen && !isProgram(chosen)) throw new Error(`CAIRN_CHROMIUM is ${chosen}, which is not a program.`);
  const ways = { apt: installWithApt, "Playwright's download": installWithPlaywright };
  return (
    chosen ||
    (findOnPath(NAMES) ??
      MAC_APPS.find(isProgram) ??
      firstThatWorks('Chromium, which is not on the PATH', ways, ADVICE))
  );
}

async function installWithApt() {
  // Ubuntu has apt too, but its package only points to a snap.
  const isDebian =
    fs.existsSync('/etc/os-release') && /^ID=debian$/m.test(fs.readFileSync('/etc/os-release'));
  if (!isDebian || process.getuid() !== 0) throw new Error('this is used only as root on Debian');
  console.log('Installing Chromium with apt');
  const env = { ...scrubbedEnv(), DEBIAN_FRONTEND: 'noninteractive' };
  await run('apt-get', ['update'], { env });
  await run('apt-get', ['install', '--yes', '--no-install-recommends', 'chromium'], { env });
  return '/usr/bin/chromium';
}

async function installWithPlaywright() {
  const browsers = path.join(cacheFolder(), 'browsers');
  const env = { ...scrubbedEnv(), PLAYWRIGHT_BROWSERS_PATH: browsers };
  const cli = path.join(ROOT, 'node_modules', 'playwright-core', 'cli.js');
  await run(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { env });
  // Playwright reads its folder once, on loading, so only a new process can say where the browser is.
  const script = "process.stdout.write(require('playwright-core').chromium.executablePath())";
  return execFileSync(process.execPath, ['-e', script], { cwd: ROOT, env, encoding: 'utf8' });
}
