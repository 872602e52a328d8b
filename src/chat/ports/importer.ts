/** What the commands need of the importer, which is a bundle of its own and is loaded on first use. */
import type { ImportResult } from '../../history/import/read-import';
import type { Roots } from '../../history/import/source';

export interface ChatFile {
  /** The tool's name. */
  source: string;
  path: string;
  size: number;
  modifiedAt: number;
}

export interface SearchRoots extends Roots {
  /** The path of the .code-workspace file, to which the editor ties the chats of a saved workspace. */
  workspaceFile?: string;
}

export interface ReadOptions {
  now: number;
  signal?: AbortSignal;
  /** Is told the share that is done. */
  advance?: (share: number) => void;
}

/** Each works in short turns, and rejects only when its signal aborts. */
export interface Importer {
  findChatFiles(roots: SearchRoots, signal?: AbortSignal): Promise<ChatFile[]>;
  /** Without `load`, the file is read from this machine's disk. */
  readChatFile(
    file: Omit<ChatFile, 'source'> & { load?: () => PromiseLike<Uint8Array> },
    options: ReadOptions,
  ): Promise<ImportResult>;
}
