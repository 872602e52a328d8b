/** A prompt in no server's format, and what Cairn knows of a model. Each provider encodes the prompt. */
import type { Effort } from '../settings';
import type { Block, ImageAttachment, Price, ToolDefinition } from '../conversation/entries';

export type PromptBlock =
  | Block
  | { type: 'image'; image: ImageAttachment }
  | { type: 'tool_result'; call: string; text: string; isError: boolean };

/** The roles take turns, the user first. Tool results open a user's message. */
export interface PromptMessage {
  role: 'user' | 'assistant';
  content: PromptBlock[];
}

export interface Prompt {
  model: string;
  maxOutput: number;
  /** Asks for thinking where the model sees a need, and for a summary of it. */
  adaptiveThinking?: boolean;
  effort?: Effort;
  system: string;
  tools: ToolDefinition[];
  /** The tools stay on offer, since earlier turns use them, but none may be called. */
  mustAnswer?: boolean;
  messages: PromptMessage[];
  /** For a server that needs telling: cache up to the system prompt, and up to each message at these indexes. */
  cache?: { lifetime: '5m' | '1h'; after: number[] };
}

/** A field is absent when the server does not say. */
export interface ModelInfo {
  id: string;
  /** The `serverId` of the server that runs it. */
  server?: string;
  name?: string;
  window?: number;
  /** The window is what the user answered, and the server may take more. */
  windowIsUsers?: boolean;
  /** The server sets the window when it loads the model, so it is asked before each request. */
  loadsOnDemand?: boolean;
  maxOutput?: number;
  adaptiveThinking?: boolean;
  efforts?: Effort[];
  tools?: boolean;
  images?: boolean;
  price?: Price;
  /** The most images in one request. */
  maxImages?: number;
  /** The messages and carried pins whose images it has refused. */
  refusedImages?: string[];
}
