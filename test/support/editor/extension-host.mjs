// Finds and kills the extension host of one window.
import { execFileSync } from 'node:child_process';

// The server logs each launch with the first characters of the token in the window's socket address.
const LAUNCH = /\[(\w{8})\]\[ExtensionHostConnection\] <(\d+)> Launched/g;

export class ExtensionHost {
  #server;
  #tokens = new Set();

  /** Must be made before the page loads the workbench. */
  constructor(server, page) {
    this.#server = server;
    page.on('websocket', (socket) => {
      this.#tokens.add(new URL(socket.url()).searchParams.get('reconnectionToken')?.slice(0, 8));
    });
  }

  /** The id of the window's newest host, if that is running. */
  pid() {
    const newest = this.#launched().at(-1);
    return descendantsOf(this.#server.pid).has(newest) ? newest : undefined;
  }

  /** Sends SIGKILL to every host that the window has had and that still runs. */
  kill() {
    const ours = descendantsOf(this.#server.pid);
    for (const pid of this.#launched().filter((pid) => ours.has(pid))) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (error.code !== 'ESRCH') throw error;
      }
    }
  }

  #launched() {
    return [...this.#server.output().matchAll(LAUNCH)]
      .filter(([, token]) => this.#tokens.has(token))
      .map(([, , pid]) => Number(pid));
  }
}

function descendantsOf(ancestor) {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=', '-o', 'ppid='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([ancestor]);
  // Iterating a Set also visits what is added on the way.
  for (const member of family) {
    for (const [pid, parent] of processes) if (parent === member) family.add(pid);
  }
  family.delete(ancestor);
  return family;
}
