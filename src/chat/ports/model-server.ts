/** What the chat needs of a server that speaks the Messages API. Nothing here throws or retries. */
import type { MessagesRequest, ModelInfo } from '../../core/prompt/api';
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

export type Answer<Value> = { ok: true; value: Value } | { ok: false; failure: Failure };

export interface ModelServer {
  /** Ends in exactly one of done, stopped (by `signal`) or failed. Deltas are well-formed Unicode. */
  stream(
    request: MessagesRequest,
    onDelta: (delta: Delta) => void,
    signal: AbortSignal,
  ): Promise<ServerReply>;
  listModels(signal?: AbortSignal): Promise<Answer<ModelInfo[]>>;
  /** A server that answers but cannot describe the model gives just `{ id }`. */
  describeModel(id: string, signal?: AbortSignal): Promise<Answer<ModelInfo>>;
}

export interface ServerAccess {
  baseUrl: string;
  /** Absent or empty for a server that needs none. */
  key?: string;
  /** For an Anthropic key that can act in several workspaces. */
  workspaceId?: string;
}
