/** What the chat needs of a provider. Nothing here throws, or retries after a fault. */
import type { Endpoint } from '../../core/endpoint';
import type { ModelInfo, Prompt } from '../../core/model/api';
import type { Block, Outcome, Usage } from '../../core/conversation/entries';
import type { Failure } from '../../core/failure';

export interface Delta {
  kind: 'text' | 'thinking';
  text: string;
}

export interface ServerReply {
  outcome: Outcome;
  /**
   * What arrived, as well-formed Unicode. Unfinished thinking has an empty signature. Tool calls are
   * present only when the stop reason is `tool_use`, and each has an id.
   */
  blocks: Block[];
  /** Absent when the server reported none. */
  usage?: Usage;
  requestId?: string;
}

export type ServerAnswer<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

export interface ModelServer {
  /** The body that `stream` sends for this prompt. */
  encode(prompt: Prompt): object;
  /**
   * Ends in exactly one of done, stopped (by `signal`) or failed. Deltas are well-formed Unicode. It waits for
   * the first of them without limit, since a local model may take many minutes to read a prompt.
   */
  stream(prompt: Prompt, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<ServerReply>;
  /** Loads and compiles what the first request needs. It sends nothing. */
  warmUp?(): Promise<void>;
  listModels(signal?: AbortSignal): Promise<ServerAnswer<ModelInfo[]>>;
  /** A server that answers but cannot describe the model gives just `{ id }`. */
  describeModel(id: string, signal?: AbortSignal): Promise<ServerAnswer<ModelInfo>>;
  /** Has the server load a model that `loadsOnDemand`, after which it can tell the window. */
  loadModel?(id: string, signal: AbortSignal): Promise<void>;
}

export interface ServerAccess extends Endpoint {
  /** Absent or empty for a server that needs none, and for a cloud's usual login. */
  key?: string;
  /** For an Anthropic key that can act in several workspaces. */
  workspaceId?: string;
}
