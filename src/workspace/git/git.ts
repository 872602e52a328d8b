/** Runs git to read, never to write, with no shell and no file monitor. */
import { execFile } from 'node:child_process';

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

/** An editor started from a hook inherits variables that aim git at another repository. */
const FOREIGN_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|DIFF_OPTS|\w+_PATHSPECS)$/;

interface GitResult {
  /** Undefined when git is missing, was stopped, or wrote too much. */
  status: number | undefined;
  output: Buffer;
}

export type Git = (folder: string, args: string[], maxBytes?: number) => Promise<GitResult>;

/** Stands in for git in an untrusted workspace, whose configuration could make git run a program. */
export const NO_GIT: Git = () => Promise.resolve({ status: undefined, output: Buffer.alloc(0) });

export function gitUntil(program: string, signal: AbortSignal | undefined): Git {
  return (folder, args, maxBytes = MAX_OUTPUT_BYTES) =>
    new Promise((resolve) => {
      const inherited = Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLE.test(name));
      // The C locale makes patterns match bytes.
      const env = { ...Object.fromEntries(inherited), LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0' };
      const settings = ['core.fsmonitor=', 'core.quotePath=false', 'diff.autoRefreshIndex=false'];
      // With `cwd` in place of -C, Windows would prefer a git.exe that lies in the folder.
      execFile(
        program,
        ['-C', folder, ...settings.flatMap((setting) => ['-c', setting]), ...args],
        { env, signal, encoding: 'buffer', timeout: TIMEOUT_MS, maxBuffer: maxBytes, windowsHide: true },
        (error, output) => {
          const code = error ? error.code : 0;
          resolve({ status: typeof code === 'number' ? code : undefined, output });
        },
      );
    });
}

/** The items that a command printed under `-z`. */
export function itemsOf({ output }: GitResult): string[] {
  return output.toString().split('\0').slice(0, -1);
}
