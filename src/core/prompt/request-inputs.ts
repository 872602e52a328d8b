/** All that shapes a request besides the conversation. */
import type { ToolDefinition } from '../conversation/entries';
import type { ModelInfo } from '../model/api';
import type { Note } from '../recall/notes';
import type { Settings } from '../settings';
import type { Project } from './preamble';

export interface WorkspaceFacts {
  name: string;
  branch?: string;
}

export interface RequestInputs {
  settings: Settings;
  model: ModelInfo;
  /** The server has been asked about the model, so a larger budget is real and not just ignorance. */
  modelIsDescribed: boolean;
  tools: ToolDefinition[];
  /** Those of `tools` that stay when a small budget has no room for all. */
  memoryTools?: ToolDefinition[];
  /** The model is not asked to end its replies with tags. */
  withoutTags?: boolean;
  /** The workspace's instructions as they are now. */
  project: Project | undefined;
  workspace?: WorkspaceFacts;
  /** False in an untrusted or folderless window, where stored instructions are withdrawn. */
  mayUseProject: boolean;
  notes?: readonly Note[];
  /** How many other conversations the workspace has. */
  earlier?: number;
  /** When the user chose Always allow, if that holds. */
  alwaysAllowedAt?: number;
  /** The user's date, as YYYY-MM-DD. */
  today: string;
}
