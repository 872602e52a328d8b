/** The importer's jobs, which run in a worker. */
import type { Job } from '../../core/job';
import type { ChatFile, SearchRoots } from '../../history/import/files/find-chat-files';
import type { ReadOrder, ReadPiece } from '../../history/import/files/read-chat-file';
import type { ImportResult } from '../../history/import/read-import';

export interface Importer {
  findChatFiles: Job<SearchRoots, ChatFile[]>;
  readChatFile: Job<ReadOrder, ImportResult, ReadPiece>;
}

export interface Following {
  /** Files that have not changed since then are not read again. */
  checkedAt: number;
  /** The ids of the chats that the user left out of an import. */
  unticked: string[];
}

export interface FollowingStore {
  read(): Promise<Following>;
  change(change: (following: Following) => Following): Promise<void>;
  /** Gives the function that releases it, or undefined while another window is importing. */
  tryLock(): Promise<(() => Promise<void>) | undefined>;
}
