/** What choosing a server and a model asks of the user. A question gives undefined when it is cancelled. */
import type { ModelInfo } from '../../core/prompt/api';

/** `problem` says why the last answer did not work. */
export interface ConnectDialogs {
  /** Gives a normalised address. */
  askForServer(current: string): Promise<string | undefined>;
  /** Gives an empty key for "none is needed". */
  askForKey(baseUrl: string, problem?: string): Promise<string | undefined>;
  askForWorkspaceId(problem: string): Promise<string | undefined>;
  /** With no `models` to choose from, the user types an id. */
  askForModel(models: ModelInfo[], current: string, problem?: string): Promise<string | undefined>;
  askForWindow(model: string): Promise<number | undefined>;
  /** Shows progress during `work`. Gives undefined if the user cancels it. */
  waitFor<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined>;
  showInfo(text: string): void;
  showError(text: string): void;
}
