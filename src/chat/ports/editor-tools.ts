/** The tools that other extensions and the user's MCP servers give to the editor. */
import type { ToolDefinition } from '../../core/conversation/entries';

export interface EditorTools {
  /** Those that the user has ticked in Choose Tools. */
  chosenTools(): ToolDefinition[];
  /** The editor asks the user first, where the tool or the settings say so. Rejects if it is declined or fails. */
  invokeTool(name: string, input: object, signal: AbortSignal): Promise<string>;
}
