/** The ids that the manifest declares. */

export const VIEW_ID = 'cairn.chat';

/** After `cairn.`. */
export const COMMAND_NAMES = [
  'open',
  'find',
  'settings',
  'connect',
  'disconnect',
  'selectModel',
  'setWindow',
  'new',
  'restart',
  'milestone',
  'context',
  'trim',
  'askOnce',
  'history',
  'clear',
  'undoClear',
  'export',
  'import',
  'recover',
  'copyAsPrompt',
  'addSelection',
  'addFile',
] as const;

export type CommandName = (typeof COMMAND_NAMES)[number];
