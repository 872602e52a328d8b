// What the demo keeps between runs: its ports, and settings that the user may have changed since.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { QUIET_SETTINGS, writeSettings } from '../lib/profile.mjs';
import { SCRIPTED_MODEL } from './scripted-server.mjs';

/** Settings files are edited as text, since they may hold the user's comments. */
const ADDRESS_SETTING = /(?<!^\s*\/\/.*)"cairn\.baseUrl"\s*:\s*(?<address>"[^"]*")(\s*,)?[ \t]*/m;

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
export function pointAtScriptedServer(profile, url) {
  const record = path.join(profile.folder, 'scripted-url');
  const earlier = JSON.stringify(readIfThere(record) ?? url);
  const current = JSON.stringify(url);
  const file = profile.userSettings;
  if (!fs.existsSync(file))
    writeSettings(file, { ...QUIET_SETTINGS, 'cairn.baseUrl': url, 'cairn.model': SCRIPTED_MODEL.id });
  moveAddressOutOfMachineSettings(profile, earlier);
  const text = readIfThere(file).replaceAll(earlier, current);
  fs.writeFileSync(file, text);
  fs.writeFileSync(record, url);
  return ADDRESS_SETTING.exec(text)?.groups.address === current;
}

/**
 * Connect writes the address to the user settings, and one in code-server's machine settings overrides it.
 * Earlier demos put one there. If the user has changed it since, it is the one that they want.
 */
function moveAddressOutOfMachineSettings(profile, scriptedAddress) {
  const machine = readIfThere(profile.machineSettings) ?? '';
  const found = ADDRESS_SETTING.exec(machine);
  if (!found) return;
  const { address } = found.groups;
  if (address !== scriptedAddress) {
    const others = readIfThere(profile.userSettings).replace(ADDRESS_SETTING, '');
    fs.writeFileSync(
      profile.userSettings,
      withoutLastComma(others.replace('{', () => `{\n  "cairn.baseUrl": ${address},`)),
    );
  }
  fs.writeFileSync(profile.machineSettings, withoutLastComma(machine.replace(ADDRESS_SETTING, '')));
}

const withoutLastComma = (text) => text.replace(/,(\s*\}\s*)$/, '$1');
