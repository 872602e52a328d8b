/** The ids that the manifest declares. */

export const VIEW_ID = 'cairn.chat';
export const TAB_TYPE = 'cairn.tab';
/** In `workspaceState`, and after `cairn.` a context key: the editor's chat has Cairn's tools. */
export const IS_SHARED = 'isShared';

/** After `cairn.`. */
export const COMMAND_NAMES = [
  'open',
  'openInTab',
  'stop',
  'find',
  'settings',
  'connect',
  'disconnect',
  'selectModel',
  'setWindow',
  'tools',
  'new',
  'restart',
  'milestone',
  'context',
  'trim',
  'askOnce',
  'remember',
  'notes',
  'why',
  'history',
  'browse',
  'clear',
  'undoClear',
  'export',
  'import',
  'importFromTools',
  'recover',
  'historyFolder',
  'share',
  'copyAsPrompt',
  'addSelection',
  'addFile',
  'addTerminal',
  'addTerminalSelection',
  'commitMessage',
] as const;

export type CommandName = (typeof COMMAND_NAMES)[number];

/** The side bar's title has these again, after `cairn.sideBar.`: a click there means it, and not the view last used. */
export const SIDE_BAR_COMMANDS: readonly CommandName[] = [
  'new',
  'history',
  'browse',
  'export',
  'clear',
  'openInTab',
  'context',
  'restart',
  'milestone',
  'find',
  'selectModel',
];
