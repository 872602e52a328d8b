/** What a finished command or task says about tests. */
import { excerpt } from '../../text';
import type { EditorEvent } from './events';
import { type ShellCommand, splitShellLine } from './shell-line';
import { nameOfTests } from './test-runners';

export interface TestRun {
  commandLine: string;
  exitCode: number | undefined;
  /** Where it began, relative to the workspace. Empty at its root, or if unknown. */
  folder: string;
}

const LONGEST_COMMAND = 2000;
const NAME_LENGTH = 300;
/** Not found or not executable; ended or suspended by a signal; Windows' own codes for both. */
const NO_VERDICT_CODES = new Set([126, 127, 129, 130, 131, 137, 141, 143, 146, 148, 9009, 0xc000013a]);
/** pytest catches Ctrl+C and exits with 2. From 3 to 5 it ran no test. */
const PYTEST_FAILED = 1;

/** The result of a terminal command, if it ran tests and its exit code is theirs. */
export function resultOfCommand({ commandLine, exitCode, folder }: TestRun): EditorEvent | undefined {
  if (commandLine.length > LONGEST_COMMAND || !isVerdict(exitCode)) return undefined;
  const commands = splitShellLine(commandLine);
  const deciding = decidingCommands(commands);
  const names = deciding.map(({ words }) => nameOfTests(words));
  const last = deciding[names.findLastIndex((name) => name !== undefined)];
  if (!last) return undefined;

  const passed = exitCode === 0;
  // In `npm test && git push`, a failure may well be the push's.
  if (!passed && last !== deciding.at(-1)) return undefined;
  if (!passed && exitCode !== PYTEST_FAILED && names.at(-1)?.startsWith('pytest')) return undefined;
  const name = names.filter((each) => each !== undefined).join(' && ');
  const place = commands.slice(0, commands.indexOf(last)).reduce(folderAfter, folder);
  return { kind: 'tests', tests: nameInFolder(name, place), passed };
}

/** The result of a task in the test group. It goes by its command if that is known to run tests. */
export function resultOfTask(name: string, run: TestRun): EditorEvent | undefined {
  if (!isVerdict(run.exitCode)) return undefined;
  if (resultOfCommand({ ...run, exitCode: 0 }) && !run.commandLine.includes('&&'))
    return resultOfCommand(run);
  return { kind: 'tests', tests: nameInFolder(name, run.folder), passed: run.exitCode === 0 };
}

function isVerdict(exitCode: number | undefined): boolean {
  return exitCode !== undefined && exitCode >= 0 && !NO_VERDICT_CODES.has(exitCode);
}

/** The commands at the end of the line that have all succeeded if it exits with 0. */
function decidingCommands(commands: ShellCommand[]): ShellCommand[] {
  if (commands.at(-1)?.next === '&') return [];
  const breakAt = commands.slice(0, -1).findLastIndex(({ next }) => next !== '&&');
  const mayBeSkipped = commands[breakAt]?.next === '||';
  return commands.slice(breakAt + (mayBeSkipped ? 2 : 1));
}

function folderAfter(folder: string, { words: [program, path] }: ShellCommand): string {
  if (!path || (program !== 'cd' && program !== 'pushd')) return folder;
  if (/^(?:[\\/~]|[a-z]:)/i.test(path)) return path;
  const steps = folder ? folder.split('/') : [];
  for (const step of path.split(/[\\/]/)) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step && step !== '.') steps.push(step);
  }
  return steps.join('/');
}

/** The same command in another folder runs other tests. */
function nameInFolder(name: string, folder: string): string {
  return excerpt(folder ? `${name} (in ${folder})` : name, NAME_LENGTH);
}
