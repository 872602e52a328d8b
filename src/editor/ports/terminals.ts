/** The terminals' last commands with the end of their output, in memory only; and typing into a terminal. */
import * as vscode from 'vscode';
import type { CodeResult } from '../../chat/ports/documents';
import type { TerminalSource, TerminalText } from '../../chat/ports/editor-files';
import { commandLineFor } from '../../core/terminal/command-line';
import { OutputTail } from '../../core/terminal/output';

export const MAX_OUTPUT_LENGTH = 1_000_000;
/** What a shell reports for a command that the user ended with Ctrl+C or Ctrl+Z. */
export const INTERRUPTED = [130, 146, 148];

interface TerminalRun {
  terminal: vscode.Terminal;
  execution: vscode.TerminalShellExecution;
  output: OutputTail;
  end?: { exitCode: number | undefined };
}

export class Terminals implements vscode.Disposable {
  private readonly lastRuns = new Map<vscode.Terminal, TerminalRun>();
  private readonly ownRuns = new WeakSet<vscode.TerminalShellExecution>();
  private failed: TerminalRun | undefined;
  private readonly failures = new vscode.EventEmitter<void>();
  readonly onDidChangeFailure = this.failures.event;
  private readonly watching = vscode.Disposable.from(
    this.failures,
    vscode.window.onDidStartTerminalShellExecution((event) => void this.listen(event)),
    vscode.window.onDidEndTerminalShellExecution(({ terminal, execution, exitCode }) => {
      const run = this.lastRuns.get(terminal);
      if (run?.execution !== execution) return;
      run.end = { exitCode };
      this.setFailed(
        exitCode && !INTERRUPTED.includes(exitCode) && !this.ownRuns.has(execution) ? run : undefined,
      );
    }),
    vscode.window.onDidCloseTerminal((terminal) => {
      this.lastRuns.delete(terminal);
      if (this.failed?.terminal === terminal) this.setFailed(undefined);
    }),
  );

  /** The command that ended last, if it failed and has been neither attached nor waved away. */
  get failedCommand(): string | undefined {
    return this.failed?.execution.commandLine.value;
  }

  forgetFailure(): void {
    this.setFailed(undefined);
  }

  isBusy(terminal: vscode.Terminal): boolean {
    const run = this.lastRuns.get(terminal);
    return !!run && !run.end;
  }

  /** Its output is sent by itself, so a failure is not offered. */
  leaveAlone(execution: vscode.TerminalShellExecution): void {
    this.ownRuns.add(execution);
  }

  async read(source: TerminalSource): Promise<TerminalText | undefined> {
    const { activeTerminal } = vscode.window;
    const run = source === 'failure' ? this.failed : activeTerminal && this.lastRuns.get(activeTerminal);
    if (run && source !== 'selection') {
      if (run === this.failed) this.forgetFailure();
      return this.textOf(run);
    }
    return activeTerminal && source === 'selection'
      ? { output: await copiedSelection(), isCut: false }
      : undefined;
  }

  /** In a new terminal, since the editor does not tell whether another has a program running or half a command typed. */
  type(code: string, language: string): CodeResult {
    const line = commandLineFor(code, language, shellName());
    if (!line.ok) return { kind: 'refused', reason: line.reason };
    const terminal = vscode.window.createTerminal({
      cwd: vscode.window.activeTerminal?.shellIntegration?.cwd,
    });
    terminal.show();
    terminal.sendText(line.text, false);
    return { kind: 'shown' };
  }

  dispose(): void {
    this.watching.dispose();
  }

  private async listen({ terminal, execution }: vscode.TerminalShellExecutionStartEvent): Promise<void> {
    // Enter at an empty prompt is no command.
    if (execution.commandLine.value.trim() === '') return;
    const output = new OutputTail(MAX_OUTPUT_LENGTH);
    this.lastRuns.set(terminal, { terminal, execution, output });
    for await (const chunk of execution.read()) output.write(chunk);
  }

  private textOf({ execution, output, end }: TerminalRun): TerminalText {
    const { text, isCut } = output.read();
    return {
      command: execution.commandLine.value,
      output: text,
      isCut,
      exitCode: end?.exitCode,
      isRunning: !end,
    };
  }

  private setFailed(run: TerminalRun | undefined): void {
    if (run === this.failed) return;
    this.failed = run;
    this.failures.fire();
  }
}

export function shellName(): string | undefined {
  return /([^\\/]+?)(?:\.exe)?$/.exec(vscode.env.shell)?.[1];
}

/** The editor gives a terminal's selection only to the clipboard, whose own text is put back. */
async function copiedSelection(): Promise<string> {
  const { clipboard } = vscode.env;
  const kept = await clipboard.readText();
  let copied = '';
  try {
    if (kept) await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    copied = await clipboard.readText();
    return copied;
  } finally {
    if (kept || copied) await clipboard.writeText(kept);
  }
}
