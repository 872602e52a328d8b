/** The importer's jobs, which run in a worker. */
import type { Job } from '../../core/job';
import type { ChatFile, SearchRoots } from '../../history/import/files/find-chat-files';
import type { ReadOrder, ReadPiece } from '../../history/import/files/read-chat-file';
import type { ImportResult } from '../../history/import/read-import';

export interface Importer {
  findChatFiles: Job<SearchRoots, ChatFile[]>;
  readChatFile: Job<ReadOrder, ImportResult, ReadPiece>;
}
