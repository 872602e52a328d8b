// Runs code-server on loopback, with all of its state in one profile.
import { execFile, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';

const START_TIMEOUT = 90_000;
const STOP_TIMEOUT = 3000;

function commonArguments(command, profile) {
  // Without a file of its own, code-server would read or create one in the user's home.
  const config = path.join(profile.folder, 'code-server.yaml');
  fs.mkdirSync(profile.folder, { recursive: true });
  fs.writeFileSync(config, 'cert: false\n');
  return [...command.args, '--config', config, ...profile.flags, '--disable-telemetry'];
}

export async function installExtensions({ command, profile, env, files }) {
  const installs = files.flatMap((file) => ['--install-extension', path.resolve(file)]);
  const args = [...commonArguments(command, profile), ...installs, '--force'];
  await promisify(execFile)(command.program, args, { env });
}

/** Without a `password`, anyone on this machine can connect. The server ends when this process does. */
export async function serve({ command, profile, env, port = 0, password, workspaceTrust = false }) {
  const args = [
    ...commonArguments(command, profile),
    ...['--bind-addr', `127.0.0.1:${port}`, '--auth', password ? 'password' : 'none'],
    ...['--disable-update-check', '--disable-proxy', '--ignore-last-opened'],
    ...(workspaceTrust ? [] : ['--disable-workspace-trust']),
  ];
  // A process group of its own lets one signal reach the extension hosts and the terminals too.
  const child = spawn(command.program, args, {
    cwd: profile.folder,
    env: password ? { ...env, PASSWORD: password } : env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = new Promise((resolve) => child.once('exit', resolve).once('error', resolve));

  const kill = () => signalGroup(child.pid, 'SIGKILL');
  process.once('exit', kill);
  const gone = ended.then(() => {
    kill();
    process.off('exit', kill);
  });

  async function stop() {
    if (child.exitCode === null && child.signalCode === null) signalGroup(child.pid, 'SIGTERM');
    const timer = setTimeout(kill, STOP_TIMEOUT);
    await gone;
    clearTimeout(timer);
  }

  const timer = setTimeout(kill, START_TIMEOUT);
  const listening = new Promise((resolve) => {
    child.stdout.on('data', function findAddress() {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (!address) return;
      child.stdout.off('data', findAddress);
      resolve(address);
    });
  });
  const url = await Promise.race([listening, gone]);
  clearTimeout(timer);
  if (!url) throw new Error(`code-server did not start.\n${output}`);
  return { url, pid: child.pid, output: () => output, gone, stop };
}

function signalGroup(pid, signal) {
  if (pid === undefined) return;
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (error.code !== 'ESRCH' && error.code !== 'EPERM') throw error;
  }
}
