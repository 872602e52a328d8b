/**
 * Pictures every state of the panel in the real editor, in three themes and at two widths, and runs axe on
 * each. The pictures go to test-results/screenshots; with --docs, those that the docs show are renewed.
 */
import fs from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import { main } from '../../scripts/lib/main.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { run } from '../../scripts/lib/programs.mjs';
import { launchEditor } from '../support/editor/editor.mjs';
import { startStandIn } from '../support/stand-in/index.mjs';
import { FILES, states } from './states.mjs';

const THEMES = ['light', 'dark', 'high contrast'];
const WIDTHS = [250, 700];
const DOCS_WIDTH = 420;
const IN_DOCS = {
  recalled: 'chat.png',
  permission: 'permission.png',
  card: 'restart.png',
  preview: 'context.png',
};
const FOLDER = path.join(ROOT, 'test-results', 'screenshots');

await main(async (args) => {
  await run(process.execPath, [path.join(ROOT, 'scripts', 'package.mjs')]);
  fs.mkdirSync(FOLDER, { recursive: true });
  const api = await startStandIn();
  const editor = await launchEditor({ viewport: { width: 1100, height: 720 } });
  let faults = 0;
  try {
    for await (const { name, window } of states({
      editor,
      api,
      folder: editor.makeFolder(FILES, 'orders'),
    })) {
      if (args.includes('--docs')) await pictureForDocs(name, window);
      else faults += await pictureEverywhere(name, editor, window);
    }
  } finally {
    await Promise.all([editor.close(), api.close()]);
  }
  if (!args.includes('--docs')) console.log(`${faults} serious axe findings. The pictures are in ${FOLDER}.`);
  return faults === 0 ? 0 : 1;
});

async function pictureEverywhere(name, editor, window) {
  let faults = 0;
  for (const theme of THEMES) {
    await editor.setTheme(theme);
    for (const width of WIDTHS) {
      await window.resizeSideBar(width);
      for (const fault of await seriousFindings(window)) {
        console.log(`${name}, ${theme}, ${width} px: ${fault}`);
        faults++;
      }
      await window.screenshotSideBar(path.join(FOLDER, `${name}-${theme.replace(' ', '-')}-${width}.png`));
    }
  }
  return faults;
}

async function pictureForDocs(name, window) {
  if (!IN_DOCS[name]) return;
  await window.resizeSideBar(DOCS_WIDTH);
  const file = path.join(ROOT, 'media', 'screenshots', IN_DOCS[name]);
  await (name === 'recalled' ? window.screenshot(file) : window.screenshotSideBar(file));
}

async function seriousFindings(window) {
  const frame = await window.panelFrame();
  await frame.evaluate(axe.source);
  const { violations } = await frame.evaluate(() => window.axe.run(document.body));
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id} at ${nodes[0].target}: ${nodes[0].any[0]?.message ?? ''}`);
}
