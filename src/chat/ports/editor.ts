/** What the chat needs of the editor around it. */
import type { Attachment } from '../../core/conversation/entries';
import type { Settings } from '../../core/settings';
import type { ErasureChoice } from '../../history/copies/brief-lines';
import type { Summary } from './store';
import type { Documents } from './documents';
import type { EditorTools } from './editor-tools';
import type { Shell } from './shell';

/** The commands that a button in the panel can run. */
export type PanelCommand =
  | 'new'
  | 'restart'
  | 'clear'
  | 'browse'
  | 'connect'
  | 'selectModel'
  | 'settings'
  | 'export'
  | 'recover'
  | 'importFromTools'
  | 'setWindow';

/** What the user is asked before an erasure. */
export interface ErasureQuestion {
  question: string;
  detail: string;
  button: string;
  /** Present when other workspaces hold copies, and erases those too. */
  everywhereButton?: string;
  /** Present when there are notes that could go too. Copies in other workspaces then stay. */
  notesButton?: string;
}

export interface Editor extends Documents, Shell, EditorTools {
  settings(): Settings;
  updateSettings(changes: Partial<Settings>): Promise<void>;
  /** Questions that the user has waved away, remembered across workspaces. */
  wasDismissed(question: string): boolean;
  dismiss(question: string): Promise<void>;

  /** Undefined if the user cancels. */
  askAboutSecrets(places: string[]): Promise<'mask' | 'send' | undefined>;
  confirmErasure(question: ErasureQuestion): Promise<'here' | 'everywhere' | 'with-notes' | undefined>;
  /** The ticked ones, or undefined if the user cancels. The likely ones are ticked at first. */
  chooseErasures(choices: ErasureChoice[]): Promise<ErasureChoice[] | undefined>;
  /** The note's text as the user has edited it, or undefined if they cancel. `problem` is why it was refused. */
  askForNote(text: string, problem?: string): Promise<string | undefined>;
  /** Gives the id of the one that the user chooses. */
  pickConversation(summaries: Summary[]): Promise<string | undefined>;
  showError(text: string): void;

  /** Export takes the `conversations` that the user has chosen. */
  run(command: PanelCommand, conversations?: string[]): Promise<void>;
  copy(text: string): Promise<void>;
  openLink(url: string): Promise<void>;
  openAttachment(attachment: Attachment): Promise<void>;
}
