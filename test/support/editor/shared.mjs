// The editor that the journeys share, and the mocha root hooks that look after every editor.
import path from 'node:path';
import { ROOT } from '../../../scripts/lib/paths.mjs';
import { exitOnSignals } from '../../../scripts/lib/programs.mjs';
import { launchEditor, runningEditors } from './editor.mjs';

let launching;

/** Resolves to the shared editor with no window open and its first settings. Call it in `before`. */
export async function sharedEditor() {
  launching ??= launchEditor();
  const editor = await launching;
  await editor.reset();
  return editor;
}

export const mochaHooks = {
  beforeAll: exitOnSignals,

  async afterEach() {
    if (this.currentTest.state !== 'failed') return;
    const name = this.currentTest.fullTitle().replace(/\W+/g, '-').slice(0, 120);
    const windows = [...runningEditors].flatMap((editor) => editor.windows);
    // A window that cannot be pictured must not fail the hook: mocha would drop the remaining tests.
    await Promise.allSettled(
      windows.map((window, index) =>
        window.screenshot(path.join(ROOT, 'test-results', `${name}-${index + 1}.png`)),
      ),
    );
  },

  async afterAll() {
    await Promise.all([...runningEditors].map((editor) => editor.close()));
  },
};
