/** Runs a command that the user has clicked on, in a terminal of Cairn's. */
import type { TerminalText } from './editor-files';

/** A shell block, or a command line that has run before. Its `folder` is named as in a test run. */
export type ShellOrder = { code: string; language: string } | { command: string; folder?: string };

export interface RunningCommand {
  command: string;
  /** False if it was stopped, or its terminal was closed. */
  ranToItsEnd: Promise<boolean>;
  read(): TerminalText;
  stop(): void;
}

export interface Shell {
  runCommand(order: ShellOrder): Promise<RunningCommand | { refusal: string }>;
}
