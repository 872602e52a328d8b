/** What the chat needs of the user's files. Expected failures are values, in words for their reader. */
import type { Attachment } from '../../core/conversation/entries';
import type { WorkspaceFacts } from '../../core/prompt/request-inputs';
import type { ActiveEditor, TerminalSource, TerminalText } from './editor-files';

export interface ProjectInstructions {
  name: string;
  text: string;
  cut: boolean;
}

export interface Mention {
  /** What follows the `@`: a keyword such as `diff`, a path, a folder with its slash, or `path#symbol`. */
  value: string;
  detail: string;
  /** Typing its name does not attach it: `@history` may be a decorator. */
  needsChoice?: boolean;
}

export type Attached =
  /** An excerpt shares its name with others, so it does not take their place. */
  | { kind: 'attachment'; attachment: Attachment; isExcerpt?: boolean }
  /** An image as it is on disk, in base64. The panel resizes it. */
  | { kind: 'raw-image'; name: string; data: string }
  | { kind: 'refused'; reason: string };

export interface EditableFile {
  name: string;
  absolutePath: string;
  /** Unmasked, with unsaved edits. Undefined if the file does not exist yet. */
  text: string | undefined;
}

export type ActiveFile = Omit<ActiveEditor, 'path'> & { name: string };

export const MAX_READ_LINES = 250;
export const MAX_SEARCH_LINES = 100;
export const MAX_LISTED_FILES = 300;

/** By absolute path, the texts that the pending changes would give. Undefined for a file that would be gone. */
export type PendingTexts = Map<string, string | undefined>;

export interface SearchRequest {
  query: string;
  glob?: string;
  regex?: boolean;
  /** How many lines are shown above and below a match. */
  context?: number;
}

export interface GitRequest {
  what: 'status' | 'log' | 'diff' | 'blame';
  path?: string;
  revision?: string;
}

export interface ToolLimits {
  maxBytes: number;
  signal: AbortSignal;
  pending?: PendingTexts;
}

/** Masked, never blank, and at most `maxBytes` of UTF-8. */
export interface ToolText {
  text: string;
  isError?: boolean;
}

export interface FileTools {
  readFile(path: string, lines: { start: number; end?: number }, limits: ToolLimits): Promise<ToolText>;
  search(request: SearchRequest, limits: ToolLimits): Promise<ToolText>;
  listFiles(glob: string, limits: ToolLimits): Promise<ToolText>;
  readGit(request: GitRequest, limits: ToolLimits): Promise<ToolText>;
}

export interface Workspace extends FileTools {
  /** It is trusted, and has a folder. */
  isReadable(): boolean;
  /** Undefined unless it is readable. The branch is that of its first folder. */
  describe(): Promise<WorkspaceFacts | undefined>;
  projectInstructions(maxBytes: number): Promise<ProjectInstructions | undefined>;
  complete(query: string): Promise<Mention[]>;
  /** A snapshot of what a mention names, cut to `maxBytes`. */
  attachMention(value: string, maxBytes: number): Promise<Attached>;
  /** A snapshot of a file that the user picked. It may be anywhere, ignored or secret, and is not masked. */
  attachFile(absolutePath: string, maxBytes: number): Promise<Attached>;
  /** Masked. Of a long output, the lines that stand out and the end. */
  attachTerminal(source: TerminalSource, maxBytes: number): Promise<Attached>;
  attachOutput(output: TerminalText, maxBytes: number): Attached;
  /** The staged patch of the repository at `root`, without withheld files. */
  stagedChanges(
    root: string,
    maxBytes: number,
  ): Promise<{ text: string; cut: boolean } | { refusal: string }>;
  /** Masked and short, for a chip. */
  failedCommand(): string | undefined;
  forgetFailedCommand(): void;
  /** Undefined for a withheld file. Without `recheck`, the last verdict on the same file stands. */
  activeFile(options: { recheck: boolean }): Promise<ActiveFile | undefined>;
  /** The workspace's files that a path in a reply may mean, as absolute paths: that very one, else all that end so. */
  locate(path: string): Promise<string[]>;
  /** The commits that last changed those lines of the saved file, and its names then. The lines count from 1. */
  blame(
    absolutePath: string,
    first: number,
    last: number,
  ): Promise<{ commits: { hash: string; subject: string }[]; paths: string[] }>;
  /** Checks its permission anew. */
  fileToEdit(path: string): Promise<EditableFile | { refusal: string }>;
  /** What is needed to bring a file back after it is deleted: its bytes in Base64, and its permissions. */
  savedCopy(name: string): Promise<{ data: string; mode: number } | { refusal: string }>;
  /** Only to compare, never to send. `text` is undefined if the file is gone; the result, if it cannot be read. */
  textOf(path: string): Promise<{ text: string | undefined } | undefined>;
}
