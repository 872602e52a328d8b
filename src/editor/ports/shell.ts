/** Runs a command in a terminal named Cairn. It needs shell integration, to learn of the output and the end. */
import * as vscode from 'vscode';
import type { RunningCommand, Shell, ShellOrder } from '../../chat/ports/shell';
import { commandLineFor } from '../../core/terminal/command-line';
import { OutputTail } from '../../core/terminal/output';
import { uriOfPlace } from '../places';
import { INTERRUPTED, MAX_OUTPUT_LENGTH, shellName, type Terminals } from './terminals';

const INTEGRATION_PATIENCE_MS = 8000;
/** The last of the output may follow the news that the command has ended. */
const OUTPUT_PATIENCE_MS = 500;
const NO_INTEGRATION =
  'Nothing was run: this terminal has no shell integration, so Cairn cannot read its output. Turn on terminal.integrated.shellIntegration.enabled with bash, zsh, fish or PowerShell. Or choose Insert into terminal, then select the output and choose Add Terminal Output to Chat.';

export function createShell(terminals: Terminals): Shell {
  let spare: vscode.Terminal | undefined;

  /** The last one serves again, unless it is busy or a command has left it in another folder. */
  function terminalIn(cwd: vscode.Uri): vscode.Terminal {
    const idle = spare && !spare.exitStatus && !terminals.isBusy(spare) ? spare : undefined;
    spare = undefined;
    if (idle?.shellIntegration?.cwd?.fsPath === cwd.fsPath) return idle;
    idle?.dispose();
    return vscode.window.createTerminal({ name: 'Cairn', cwd, isTransient: true });
  }

  async function runCommand(order: ShellOrder): ReturnType<Shell['runCommand']> {
    const line =
      'code' in order
        ? commandLineFor(order.code, order.language, shellName())
        : commandLineFor(order.command, shellName() ?? '');
    if (!line.ok) return { refusal: line.reason };
    const cwd = uriOfPlace('code' in order ? '' : order.folder);
    if (!cwd) return { refusal: 'The folder of that command is no longer in the workspace.' };
    const terminal = terminalIn(cwd);
    terminal.show(true);
    const integration = await integrationOf(terminal);
    if (!integration) {
      terminal.dispose();
      return { refusal: NO_INTEGRATION };
    }
    const execution = integration.executeCommand(line.text);
    terminals.leaveAlone(execution);
    const running = follow(terminal, execution, line.text);
    void running.ranToItsEnd.then(() => (spare = terminal));
    return running;
  }
  return { runCommand };
}

function follow(
  terminal: vscode.Terminal,
  execution: vscode.TerminalShellExecution,
  command: string,
): RunningCommand {
  const output = new OutputTail(MAX_OUTPUT_LENGTH);
  const reading = (async () => {
    for await (const chunk of execution.read()) output.write(chunk);
  })();
  let end: { exitCode?: number } | undefined;
  let isStopped = false;
  const ranToItsEnd = new Promise<boolean>((resolve) => {
    const watching = vscode.Disposable.from(
      vscode.window.onDidEndTerminalShellExecution(
        (event) => event.execution === execution && finish(event.exitCode),
      ),
      // A block that ends in `exit` takes its shell along.
      vscode.window.onDidCloseTerminal((closed) => {
        if (closed !== terminal) return;
        isStopped ||= closed.exitStatus?.reason !== vscode.TerminalExitReason.Process;
        finish(closed.exitStatus?.code);
      }),
    );
    function finish(exitCode: number | undefined): void {
      watching.dispose();
      end = { exitCode };
      const done = (): void => resolve(!isStopped && !INTERRUPTED.includes(exitCode ?? 0));
      setTimeout(done, OUTPUT_PATIENCE_MS);
      reading.then(done, done);
    }
  });
  return {
    command,
    ranToItsEnd,
    read: () => {
      const { text, isCut } = output.read();
      return { command, output: text, isCut, exitCode: end?.exitCode, isRunning: !end };
    },
    // Ctrl+C first. A command that ignores it loses its terminal at the second click.
    stop: () => {
      if (isStopped) terminal.dispose();
      else terminal.sendText('\x03', false);
      isStopped = true;
    },
  };
}

async function integrationOf(
  terminal: vscode.Terminal,
): Promise<vscode.TerminalShellIntegration | undefined> {
  if (terminal.shellIntegration) return terminal.shellIntegration;
  if (vscode.workspace.getConfiguration('terminal.integrated').get('shellIntegration.enabled') === false)
    return undefined;
  return new Promise((resolve) => {
    const settle = (): void => {
      clearTimeout(timer);
      watching.dispose();
      resolve(terminal.shellIntegration);
    };
    const timer = setTimeout(settle, INTEGRATION_PATIENCE_MS);
    const watching = vscode.window.onDidChangeTerminalShellIntegration(
      (event) => event.terminal === terminal && settle(),
    );
  });
}
