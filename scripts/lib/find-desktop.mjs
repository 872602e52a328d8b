// Gets desktop VS Code: the installed one, else the one that @vscode/test-electron downloads.
import fs from 'node:fs';
import path from 'node:path';
import { cacheFolder } from './paths.mjs';
import { findOnPath, isProgram } from './programs.mjs';

const MAC_LAUNCHER = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

/** Where the application is, seen from the folder of its `code` launcher. */
const APPLICATIONS = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron'];

export function hasDisplay(env = process.env, platform = process.platform) {
  if (platform === 'darwin' || platform === 'win32') return !env.SSH_CONNECTION;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** Resolves to `{ application, launcher }`: the program that opens windows, and the `code` command. */
export async function findDesktop({ env = process.env, platform = process.platform } = {}) {
  const installed = [findOnPath(['code'], env), platform === 'darwin' && MAC_LAUNCHER]
    .filter((launcher) => launcher && isProgram(launcher))
    .map((launcher) => installationOf(fs.realpathSync(launcher), platform))
    .find(Boolean);
  return installed ?? download(platform);
}

/** Undefined for a `code` that only talks to an editor elsewhere, as in WSL or over Remote-SSH. */
export function installationOf(launcher, platform) {
  const application = APPLICATIONS.filter((file) => file.endsWith('.exe') === (platform === 'win32'))
    .map((file) => path.resolve(path.dirname(launcher), file))
    .find(isProgram);
  return application && { application, launcher };
}

async function download(platform) {
  const { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } =
    await import('@vscode/test-electron');
  const cachePath = path.join(cacheFolder(), 'vscode');
  const launcher = resolveCliPathFromVSCodeExecutablePath(await downloadAndUnzipVSCode({ cachePath }));
  const installation = installationOf(launcher, platform);
  if (!installation) throw new Error(`the download in ${cachePath} holds no application`);
  return installation;
}
