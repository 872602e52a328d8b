// Opens the demo in desktop VS Code or in code-server. Each resolves to an exit code when the editor ends.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { installExtensions, serve } from '../lib/code-server.mjs';
import { scrubbedEnv } from '../lib/environment.mjs';
import { findCodeServer } from '../lib/find-code-server.mjs';
import { findDesktop } from '../lib/find-desktop.mjs';
import { profileAt, QUIET_SETTINGS, writeSettings } from '../lib/profile.mjs';
import { exitCodeOf, run } from '../lib/programs.mjs';
import { pointAtScriptedServer, stablePort } from './demo-profile.mjs';

/** An editor that fails sooner than this never opened, and another way is tried. */
const OPENING_TIME = 15_000;

const whoAnswers = (scripted) =>
  scripted
    ? 'Replies are scripted by a local server. Run "Cairn: Connect" in the editor to talk to a real model.\n' +
      'For one that needs no key, run "npm run model" in another terminal.'
    : 'Cairn uses the server that you chose with "Cairn: Connect".';

export async function openInDesktop({ home, project, extensions, scriptedUrl }) {
  const { application, launcher } = await findDesktop();
  const profile = profileAt(path.join(home, 'desktop'));
  const scripted = pointAtScriptedServer(profile, scriptedUrl);
  const flags = [...profile.flags, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

  const install = [...flags, ...extensions.flatMap((file) => ['--install-extension', file]), '--force'];
  // On Windows the launcher is a batch file, which only a shell can run.
  if (process.platform === 'win32')
    await run(
      `"${launcher}"`,
      install.map((arg) => `"${arg}"`),
      { shell: true },
    );
  else await run(launcher, install);

  console.log(`\nOpening ${project} in VS Code.\n${whoAnswers(scripted)}\nClose it or press Ctrl+C to stop.`);
  const quiet = ['--disable-workspace-trust', '--skip-welcome', '--skip-release-notes'];
  const env = { ...scrubbedEnv(), CAIRN_HISTORY_FOLDER: profile.historyFolder };
  const started = performance.now();
  const code = await exitCodeOf(application, [...flags, ...quiet, project], { env, stdio: 'ignore' });
  if (code !== 0 && performance.now() - started < OPENING_TIME)
    throw new Error(`it ended at once with code ${code}`);
  return code;
}

export async function openInCodeServer({ home, project, extensions, scriptedUrl }) {
  const command = await findCodeServer();
  const profile = profileAt(path.join(home, 'code-server'));
  const scripted = pointAtScriptedServer(profile, scriptedUrl);
  if (!fs.existsSync(profile.machineSettings)) writeSettings(profile.machineSettings, QUIET_SETTINGS);
  // code-server keeps logs and a heartbeat under XDG_DATA_HOME, whatever its flags say.
  const env = {
    ...scrubbedEnv(),
    XDG_DATA_HOME: path.join(profile.folder, 'share'),
    CAIRN_HISTORY_FOLDER: profile.historyFolder,
  };
  console.log('Installing Cairn in code-server');
  await installExtensions({ command, profile, env, files: extensions });

  const password = randomBytes(12).toString('hex');
  const port = await stablePort(path.join(profile.folder, 'port'));
  const server = await serve({ command, profile, env, port, password });
  const folder = encodeURIComponent(project).replaceAll('%2F', '/');
  console.log(`\nOpen ${server.url}/?folder=${folder}\nPassword: ${password}\n`);
  console.log(`${whoAnswers(scripted)}\nPress Ctrl+C to stop.`);

  await server.gone;
  console.error(`code-server ended.\n${server.output()}`);
  return 1;
}
