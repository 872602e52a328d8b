/** Every job that a worker can do. */
import type { JobHandler } from '../core/job';
import { History } from '../history/history';
import { type ChatFile, findChatFiles, type SearchRoots } from '../history/import/files/find-chat-files';
import { readChatFile } from '../history/import/files/read-chat-file';
import type { IndexingProgress } from '../history/index/indexes';
import type { HistoryQuestion } from '../history/questions';

/** The history keeps its indexes for as long as the worker lives. */
export function createJobs(): {
  history: JobHandler<HistoryQuestion, unknown, IndexingProgress>;
  findChatFiles: JobHandler<SearchRoots, ChatFile[]>;
  readChatFile: typeof readChatFile;
} {
  let history: History | undefined;
  return {
    history({ folder, unsaved, name, input }, report) {
      history ??= new History(folder);
      history.includeUnsaved(unsaved);
      return history[name](input as never, report);
    },
    findChatFiles,
    readChatFile,
  };
}

export type JobTable = ReturnType<typeof createJobs>;
