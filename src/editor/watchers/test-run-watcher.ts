/** Results of test runs: tasks in the test group, and terminal commands where there is shell integration. */
import * as vscode from 'vscode';
import type { EditorEvent } from '../../core/advice/milestones/events';
import { resultOfCommand, resultOfTask, type TestRun } from '../../core/advice/milestones/test-run';
import { placeInWorkspace } from '../places';

/** A task also ends as a terminal command, just before or after. Ends this close together are one run. */
const SAME_RUN = 500;

export function watchTestRuns(listener: (event: EditorEvent) => void): vscode.Disposable {
  const delayed = new Map<NodeJS.Timeout, number | undefined>();
  let lastTask: { at: number; exitCode: number | undefined } | undefined;

  const tasks = vscode.tasks.onDidEndTaskProcess(({ execution: { task }, exitCode }) => {
    if (task.group?.id !== vscode.TaskGroup.Test.id) return;
    lastTask = { at: Date.now(), exitCode };
    for (const [timer, delayedCode] of delayed) {
      if (delayedCode !== exitCode) continue;
      clearTimeout(timer);
      delayed.delete(timer);
    }
    const run = { commandLine: commandLineOf(task), exitCode, folder: folderOf(task) };
    const result = resultOfTask(task.name, run);
    // The editor fills in a task's variables, and a shell would not.
    if (result) listener(run.commandLine.includes('${') ? result : withRun(result, run));
  });

  const commands = vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
    if (lastTask && lastTask.exitCode === exitCode && Date.now() - lastTask.at < SAME_RUN) return;
    const folder = execution.cwd ? placeInWorkspace(execution.cwd) : '';
    const run = { commandLine: execution.commandLine.value, exitCode, folder };
    const result = resultOfCommand(run);
    if (!result) return;
    const timer = setTimeout(() => {
      delayed.delete(timer);
      // A program's output can pose as a command line.
      listener(execution.commandLine.isTrusted ? withRun(result, run) : result);
    }, SAME_RUN);
    delayed.set(timer, exitCode);
  });

  return vscode.Disposable.from(tasks, commands, {
    dispose: () => delayed.forEach((_, timer) => clearTimeout(timer)),
  });
}

function withRun(event: EditorEvent, { commandLine: command, folder }: TestRun): EditorEvent {
  return event.kind === 'tests' && command
    ? { ...event, run: { command, ...(folder && { folder }) } }
    : event;
}

function commandLineOf({ execution }: vscode.Task): string {
  if (execution instanceof vscode.ProcessExecution) return [execution.process, ...execution.args].join(' ');
  if (!(execution instanceof vscode.ShellExecution)) return '';
  const words = [execution.command ?? '', ...(execution.args ?? [])];
  return (
    execution.commandLine ?? words.map((word) => (typeof word === 'string' ? word : word.value)).join(' ')
  );
}

function folderOf({ execution, scope }: vscode.Task): string {
  const root = typeof scope === 'object' ? scope.uri : vscode.workspace.workspaceFolders?.[0]?.uri;
  const cwd = execution && 'options' in execution ? execution.options?.cwd : undefined;
  if (cwd && /^(?:[\\/]|[a-z]:)/i.test(cwd)) return placeInWorkspace(vscode.Uri.file(cwd));
  const below = cwd?.replace(/^\$\{workspace(?:Folder|Root)\}/, '') ?? '';
  return root ? placeInWorkspace(vscode.Uri.joinPath(root, below)) : '';
}
