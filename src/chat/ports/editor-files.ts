/** What reading the workspace needs of the editor. Paths are absolute, on the machine that has the files. */
import type { Selection } from '../../core/prompt/selection';

export interface UnsavedDocument {
  path: string;
  text(): string;
}

export interface Diagnostic {
  path: string;
  /** From 1. */
  line: number;
  severity: 'error' | 'warning' | 'info';
  message: string;
  /** Who reports it, and under which code: "ts 2304". May be empty. */
  source: string;
}

export interface Lines extends Selection {
  /** "7" or "10-24", from 1. */
  lines: string;
}

export interface ActiveEditor {
  path: string;
  selection?: Lines;
  visible: Pick<Lines, 'lines'> & { read: () => Selection };
  text: () => string;
}

export interface CodeSymbol {
  name: string;
  /** "function", "class". */
  kind: string;
  path: string;
  /** From 1. */
  line: number;
}

/** The active terminal's last command, the command that has just failed, or the selected text. */
export type TerminalSource = 'command' | 'failure' | 'selection';

export interface TerminalText {
  command?: string;
  output: string;
  /** Its start is gone. */
  isCut: boolean;
  exitCode?: number;
  isRunning?: boolean;
}

export interface EditorFiles {
  folders(): { name: string; path: string }[];
  isTrusted(): boolean;
  /** The git that Source Control uses. */
  gitPath(): string;
  /** The open documents whose text differs from their file. */
  unsaved(): UnsavedDocument[];
  /** Decodes a file as the editor would. Rejects what the editor takes for binary. */
  decode(bytes: Uint8Array, path: string): Promise<string>;
  problems(): Diagnostic[];
  activeEditor(): ActiveEditor | undefined;
  /** The files that have a tab, the active one first. */
  openPaths(): string[];
  /** What the language servers find in that time. */
  symbols(query: string, patienceMs: number): Promise<CodeSymbol[]>;
  /** The first and last line of the whole definition, as far as they are known. */
  extentOf(symbol: CodeSymbol): Promise<[number, number] | undefined>;
  terminalText(source: TerminalSource): Promise<TerminalText | undefined>;
  /** The command that ended last, if it failed and is still worth offering. */
  failedCommand(): string | undefined;
  forgetFailedCommand(): void;
}
