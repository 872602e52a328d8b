/** What choosing a server and a model asks of the user. A question gives undefined when it is cancelled. */
import type { Endpoint, Target } from '../../core/endpoint';
import type { ModelInfo } from '../../core/model/api';

export interface ServerModels {
  endpoint: Endpoint;
  /** Empty if the server lists none. */
  models: ModelInfo[];
  /** The one last used there. */
  lastModel?: string;
  /** Why the server gave no list. */
  problem?: string;
}

/** `problem` says why the last answer did not work. */
export interface ConnectDialogs {
  /** The editor's own models are on offer if there is an `editorModel`. An address comes normalised. */
  askForServer(current: Endpoint, editorModel?: ModelInfo): Promise<Endpoint | undefined>;
  /** Gives an empty key for "none is needed", or for a cloud's usual login. */
  askForKey(endpoint: Endpoint, problem?: string): Promise<string | undefined>;
  askForWorkspaceId(problem: string): Promise<string | undefined>;
  /** With no `models` to choose from, the user types an id. */
  askForModel(server: ServerModels, current: string, problem?: string): Promise<string | undefined>;
  pickModel(servers: ServerModels[], current: Target): Promise<Target | undefined>;
  askForWindow(model: string): Promise<number | undefined>;
  /** Shows progress during `work`. Gives undefined if the user cancels it. */
  waitFor<Result>(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined>;
  showInfo(text: string): void;
  showError(text: string): void;
}
