/** What the chat needs of the editor to show code, and to put it where the user asks. */
import type { Replacement } from '../../core/edits/draft';
import type { Trace } from '../../core/edits/trace';

export type CodeUse = 'insert' | 'compare' | 'new-file' | 'terminal';
export type CodeResult =
  { kind: 'applied'; where: string; trace?: Trace } | { kind: 'shown' } | { kind: 'refused'; reason: string };

export interface FileChange {
  name: string;
  absolutePath: string;
  /** Undefined for a new file. */
  before: string | undefined;
  /** Undefined for a file that is deleted, or that `restores` gives back. */
  after: string | undefined;
  replacements: Replacement[];
  movedTo?: { name: string; absolutePath: string };
  /** Folders that it leaves empty are removed. */
  prunes?: boolean;
  /** A file's bytes in Base64, and its permissions. */
  restores?: { data: string; mode: number };
}

export interface Documents {
  openFile(absolutePath: string, line?: number): Promise<void>;
  /** Undefined if the user cancels. */
  chooseFile(absolutePaths: string[]): Promise<string | undefined>;
  useCode(how: CodeUse, code: string, language: string): Promise<CodeResult>;
  /** The text of the open document that `useCode` called `where`. */
  documentText(where: string): string | undefined;
  /** With `settle`, they are shown together, with buttons for Apply and Discard. */
  showChanges(changes: FileChange[], settle?: (how: 'apply' | 'discard') => Promise<void>): Promise<void>;
  /** All or none, as one undo step. Gives what went wrong, if anything did. */
  applyChanges(changes: FileChange[]): Promise<{ isApplied: boolean; problem?: string }>;
  /** For a file that was saved only in part: opens the new text as an unsaved document, and puts the old back. */
  rescue(change: FileChange): Promise<void>;
}
