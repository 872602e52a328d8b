// Gets code-server: from the PATH, else from conda-forge, else as its makers' release archive.
import fs from 'node:fs';
import path from 'node:path';
import { installFromCondaForge } from './conda.mjs';
import { unpackFromUrl } from './download.mjs';
import { firstThatWorks } from './fallbacks.mjs';
import { cacheFolder } from './paths.mjs';
import { findOnPath, isProgram } from './programs.mjs';

const VERSION = '4.114.0';
const RELEASES = 'https://github.com/coder/code-server/releases/download';
const ADVICE =
  'Install code-server (https://coder.com/docs/code-server/install) or micromamba, put it on the PATH, ' +
  'and run this again. On Windows, use WSL.';

/** Resolves to the command that runs code-server, as `{ program, args }`. */
export async function findCodeServer({
  env = process.env,
  cache = cacheFolder(),
  releases = RELEASES,
  report = console.log,
} = {}) {
  const condaPrefix = path.join(cache, `code-server-${VERSION}`);
  const releaseFolder = path.join(cache, `code-server-${VERSION}-release`);
  const launcher =
    findOnPath(['code-server'], env) ??
    [condaPrefix, releaseFolder].map(launcherIn).find(isProgram) ??
    (await firstThatWorks(
      'code-server, which is not on the PATH',
      {
        'conda-forge': () => installWithConda(condaPrefix, env, report),
        'release archive': () => installRelease(releaseFolder, releases, report),
      },
      ADVICE,
    ));
  return commandFor(launcher);
}

const launcherIn = (folder) => path.join(folder, 'bin', 'code-server');

async function installWithConda(prefix, env, report) {
  await installFromCondaForge(`code-server=${VERSION}`, prefix, { env, report });
  return launcherIn(prefix);
}

async function installRelease(folder, releases, report) {
  const system = { linux: 'linux', darwin: 'macos' }[process.platform];
  const processor = { x64: 'amd64', arm64: 'arm64' }[process.arch];
  if (!system || !processor) throw new Error(`there is none for ${process.platform} on ${process.arch}`);
  const url = `${releases}/v${VERSION}/code-server-${VERSION}-${system}-${processor}.tar.gz`;
  await unpackFromUrl(url, folder, { report });
  return launcherIn(folder);
}

/** conda's launcher splits arguments at spaces and takes any Node from the PATH, so it is passed over. */
function commandFor(launcher) {
  const prefix = path.dirname(path.dirname(fs.realpathSync(launcher)));
  const node = path.join(prefix, 'bin', 'node');
  const entry = path.join(prefix, 'share', 'code-server', 'out', 'node', 'entry.js');
  return isProgram(node) && fs.existsSync(entry)
    ? { program: node, args: [entry] }
    : { program: launcher, args: [] };
}
