/** What the chat needs of the user's files. Expected failures are values, in words for their reader. */
import type { Attachment, ToolCall, ToolDefinition } from '../../core/conversation/entries';

export interface ProjectInstructions {
  name: string;
  text: string;
  cut: boolean;
}

export interface Mention {
  /** What follows the `@`: a path, `problems` or `diff`. */
  value: string;
  detail: string;
}

export type Attached =
  | { kind: 'attachment'; attachment: Attachment }
  /** An image as it is on disk, in base64. The panel resizes it. */
  | { kind: 'raw-image'; name: string; data: string }
  | { kind: 'refused'; reason: string };

export interface Workspace {
  /** None when the workspace is untrusted or has no folder. */
  tools(): ToolDefinition[];
  /** Checks its permission anew. The text is masked, never blank, and at most `maxBytes` of UTF-8. */
  runTool(
    call: ToolCall,
    limits: { maxBytes: number; signal: AbortSignal },
  ): Promise<{ text: string; isError?: boolean }>;
  projectInstructions(maxBytes: number): Promise<ProjectInstructions | undefined>;
  complete(query: string): Promise<Mention[]>;
  /** A snapshot of what a mention names, cut to `maxBytes`. */
  attachMention(value: string, maxBytes: number): Promise<Attached>;
  /** A snapshot of a file that the user picked. It may be anywhere, ignored or secret, and is not masked. */
  attachFile(absolutePath: string, maxBytes: number): Promise<Attached>;
  /** The file that a path in a reply or a call names, as an absolute path, if it is in the workspace. */
  locate(path: string): Promise<string | undefined>;
}
