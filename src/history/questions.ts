/** How the editor asks the history in its worker. */
import type { Entry } from '../core/conversation/entries';
import type { JobOptions } from '../core/job';
import type { History } from './history';
import type { IndexingProgress } from './index/indexes';

export type QuestionName = Exclude<keyof History, 'includeUnsaved'>;

export interface HistoryQuestion {
  folder: string;
  unsaved: Map<string, Entry[]>;
  name: QuestionName;
  input: unknown;
}

export type AskHistory = <Name extends QuestionName>(
  name: Name,
  input: Parameters<History[Name]>[0],
  options?: JobOptions<IndexingProgress>,
) => ReturnType<History[Name]>;
