/** The part of the Messages API that Cairn speaks, and what it knows of a model. */
import type { Block, ImageAttachment, ToolDefinition } from '../conversation/entries';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

export interface Cacheable {
  cache_control?: { type: 'ephemeral'; ttl?: '1h' };
}

export type TextBlock = Extract<Block, { type: 'text' }>;

export type RequestBlock = Cacheable &
  (
    | Block
    | { type: 'image'; source: { type: 'base64'; media_type: ImageAttachment['mediaType']; data: string } }
    | { type: 'tool_result'; tool_use_id: string; content: string; is_error?: true }
  );

export interface RequestMessage {
  role: 'user' | 'assistant';
  content: RequestBlock[];
}

/** The whole body of a request. The client adds nothing to it. */
export interface MessagesRequest {
  model: string;
  max_tokens: number;
  stream: true;
  thinking?: { type: 'adaptive'; display: 'summarized' };
  output_config?: { effort: Effort };
  system: (TextBlock & Cacheable)[];
  tools?: ToolDefinition[];
  tool_choice?: { type: 'none' };
  messages: RequestMessage[];
}

/** A field is absent when the server does not say. */
export interface ModelInfo {
  id: string;
  name?: string;
  window?: number;
  maxOutput?: number;
  adaptiveThinking?: boolean;
  efforts?: Effort[];
  images?: boolean;
  /** The most images in one request. */
  maxImages?: number;
  /** The messages and carried pins whose images it has refused. */
  refusedImages?: string[];
}
