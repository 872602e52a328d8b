// The editor that `npm start` opens, run as a user runs it, with a cache folder of its own.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { scrubbedEnv } from '../../../scripts/lib/environment.mjs';
import { cacheFolder, ROOT } from '../../../scripts/lib/paths.mjs';
import { launchBrowserWithProfile } from './browser.mjs';
import { PATIENCE } from './until.mjs';
import { EditorWindow } from './window.mjs';

/** Everything is kept in `folder`, so a second start there finds the first one's profile. */
export async function startDemo(folder, { checkout = ROOT } = {}) {
  const env = { ...scrubbedEnv(), XDG_CACHE_HOME: folder };
  for (const name of ['DISPLAY', 'WAYLAND_DISPLAY']) delete env[name];
  shareCodeServer(cacheFolder({ env }));
  const child = spawn(process.execPath, [path.join(checkout, 'scripts', 'start.mjs')], { env });
  const ended = once(child, 'close');
  let output = '';
  let browser;

  async function stop() {
    await browser?.close();
    child.kill();
    await ended;
  }

  const ready = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (text) => (output += text).includes('Press Ctrl+C') && resolve());
  });
  try {
    await Promise.race([ready, ended]);
    const [, address, password] = /Open (http\S+)\nPassword: (\w+)/.exec(output) ?? [];
    if (!address) throw new Error(`npm start gave no address.\n${output}`);
    browser = await launchBrowserWithProfile(path.join(folder, 'browser'));
    browser.setDefaultTimeout(PATIENCE);
    const page = await browser.newPage();
    await page.goto(address);
    await page.locator('input[type="password"]').fill(password);
    await page.keyboard.press('Enter');
    await page.locator('.monaco-workbench').waitFor({ timeout: 90_000 });
    const { origin, searchParams } = new URL(address);
    const window = new EditorWindow({ page, server: { url: origin }, folder: searchParams.get('folder') });
    await window.ready();
    return { window, output, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Spares the demo a second download. */
function shareCodeServer(cache) {
  fs.mkdirSync(cache, { recursive: true });
  const names = fs.existsSync(cacheFolder()) ? fs.readdirSync(cacheFolder()) : [];
  for (const name of names.filter((each) => each.startsWith('code-server-'))) {
    if (!fs.existsSync(path.join(cache, name)))
      fs.symlinkSync(path.join(cacheFolder(), name), path.join(cache, name));
  }
}
