// Starts a headless Chromium that can reach loopback and nothing else.
import { chromium } from 'playwright-core';
import { scrubbedEnv } from '../../../scripts/lib/environment.mjs';
import { findChromium } from '../../../scripts/lib/find-chromium.mjs';

export { findChromium };

async function launchOptions() {
  return {
    executablePath: await findChromium(),
    env: scrubbedEnv(),
    args: [
      '--disable-gpu',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  };
}

/** Resolves to a Playwright Browser. */
export async function launchBrowser() {
  return chromium.launch(await launchOptions());
}

/** Resolves to a BrowserContext that keeps IndexedDB, and so code-server's workspaceState, in `folder`. */
export async function launchBrowserWithProfile(
  folder,
  { viewport = { width: 1280, height: 800 }, scale = 1 } = {},
) {
  return chromium.launchPersistentContext(folder, {
    ...(await launchOptions()),
    viewport,
    deviceScaleFactor: scale,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
}
