/** What reading the workspace needs of the editor. Paths are absolute, on the machine that has the files. */

export interface UnsavedDocument {
  path: string;
  text(): string;
}

export interface Problem {
  path: string;
  /** From 1. */
  line: number;
  severity: 'error' | 'warning' | 'info';
  message: string;
  /** Who reports it, and under which code: "ts 2304". May be empty. */
  source: string;
}

export interface EditorFiles {
  folders(): { name: string; path: string }[];
  isTrusted(): boolean;
  /** The open documents whose text differs from their file. */
  unsaved(): UnsavedDocument[];
  /** `files.encoding` for this file, by the editor's name for it: "utf8", "utf16le", "shiftjis". */
  encodingOf(path: string): string;
  /** Decodes part of a file as the editor would. Rejects what the editor takes for binary. */
  decode(bytes: Uint8Array, path: string): Promise<string>;
  problems(): Problem[];
}
