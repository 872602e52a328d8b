/** Packages Cairn, the floor and the probe, and runs them in a real editor with the stand-in as the server. */
import { subscribe } from 'node:diagnostics_channel';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { createVSIX } from '@vscode/vsce';
import { ROOT, VSIX } from '../../../scripts/lib/paths.mjs';
import { run } from '../../../scripts/lib/programs.mjs';
import { launchEditor } from '../../support/editor/editor.mjs';
import { startStandIn } from '../../support/stand-in/index.mjs';
import { NEWEST_WORD, storeConversations, storeHistory } from './seed.mjs';

const WITHOUT_CARDS = {
  'cairn.restart.exchanges': 0,
  'cairn.restart.characters': 0,
  'cairn.restart.idleHours': 0,
};

export const FLOOR = { name: 'floor', extension: 'cairn.floor', key: 'ControlOrMeta+Alt+9' };

/** Cairn, in a workspace with this history and these settings. */
export function cairnWith(history, settings) {
  const exchanges = history.conversation.exchanges.length;
  return {
    name: exchanges.toLocaleString('en'),
    extension: 'cairn.cairn-chat',
    key: 'ControlOrMeta+Alt+Semicolon',
    newestWord: exchanges > 0 ? NEWEST_WORD : undefined,
    history,
    settings,
  };
}

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

export async function startRig() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'cairn-bench-'));
  process.once('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  await run(process.execPath, [path.join(ROOT, 'scripts', 'package.mjs')]);
  const floor = await packaged('floor', scratch);
  const probe = await packaged('probe', scratch);

  const api = await startStandIn();
  const editor = await launchEditor({
    extensions: [VSIX, floor, probe],
    settings: { 'cairn.baseUrl': api.url, ...WITHOUT_CARDS },
    env: { CAIRN_FLOOR_SERVER: api.url, CAIRN_PROBE_FOLDER: scratch },
  });
  await editor.browser.addInitScript({ path: beside('watch.js') });

  const rig = {
    api,
    editor,
    probeFolder: scratch,
    vsixBytes: { floor: fs.statSync(floor).size, cairn: fs.statSync(VSIX).size },
    /** When the last request had arrived whole, before the stand-in spent any time on it. */
    requestAt: undefined,
    async makeWorkspace({ history, conversations, settings }) {
      const folder = editor.makeFolder(settings && { '.vscode/settings.json': JSON.stringify(settings) });
      if (history) await storeHistory(history, editor.historyFolder, folder);
      if (conversations) await storeConversations(conversations(), editor.historyFolder, folder);
      return folder;
    },
    close: () => Promise.all([editor.close(), api.close()]),
  };
  subscribe('http.server.request.start', ({ request }) => {
    if (request.url === '/v1/messages') request.once('end', () => (rig.requestAt = Date.now()));
  });
  return rig;
}

async function packaged(name, folder) {
  const packagePath = path.join(folder, `${name}.vsix`);
  const unpublished = { allowMissingRepository: true, skipLicense: true };
  await createVSIX({ cwd: beside(name), packagePath, dependencies: false, ...unpublished });
  return packagePath;
}
