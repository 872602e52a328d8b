// What the demo keeps between runs: its ports, and settings that the user may have changed since.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { QUIET_SETTINGS, writeSettings } from '../lib/profile.mjs';
import { SCRIPTED_MODEL } from './scripted-server.mjs';

const readIfThere = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);

/**
 * The port that `file` remembers, or another while that one is taken. code-server keeps its state per
 * origin, so the first port stays remembered even when it cannot be used this time.
 */
export async function stablePort(file) {
  const remembered = Number(readIfThere(file));
  const port = (remembered && (await tryPort(remembered))) || (await tryPort(0));
  if (!remembered) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, String(port));
  }
  return port;
}

async function tryPort(wanted) {
  const server = net.createServer();
  try {
    await once(server.listen(wanted, '127.0.0.1'), 'listening');
  } catch (error) {
    if (wanted === 0) throw error;
    return undefined;
  }
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/**
 * Points a new profile at the scripted server. In a used one only the scripted server's earlier address is
 * replaced, so whatever Connect or the user wrote stays. Returns whether Cairn will use the scripted server.
 */
export function pointAtScriptedServer(profile, files, url) {
  const record = path.join(profile.folder, 'scripted-url');
  const earlier = JSON.stringify(readIfThere(record) ?? url);
  const current = JSON.stringify(url);
  for (const file of files) {
    const text = readIfThere(file);
    if (text === undefined)
      writeSettings(file, { ...QUIET_SETTINGS, 'cairn.baseUrl': url, 'cairn.model': SCRIPTED_MODEL.id });
    else fs.writeFileSync(file, text.replaceAll(earlier, current));
  }
  fs.writeFileSync(record, url);
  return files.every((file) => readIfThere(file).includes(current));
}
