/** Every job that a worker can do. */
import type { JobHandler } from '../core/job';
import { History } from '../history/history';
import type { IndexingProgress } from '../history/index/indexes';
import type { HistoryQuestion } from '../history/questions';

/** The history keeps its indexes for as long as the worker lives. */
export function createJobs(): {
  history: JobHandler<HistoryQuestion, unknown, IndexingProgress>;
} {
  let history: History | undefined;
  return {
    history({ folder, unsaved, name, input }, report) {
      history ??= new History(folder);
      history.includeUnsaved(unsaved);
      return history[name](input as never, report);
    },
  };
}

export type JobTable = ReturnType<typeof createJobs>;
