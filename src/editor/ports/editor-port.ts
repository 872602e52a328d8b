/** The chat's `Editor`, on the real one. */
import * as vscode from 'vscode';
import type { Documents } from '../../chat/ports/documents';
import type { Editor, ErasureQuestion } from '../../chat/ports/editor';
import type { Shell } from '../../chat/ports/shell';
import { createEditorTools } from './editor-tools';
import { askForNote, chooseErasures, pickConversation } from './memory-dialogs';
import type { Configuration } from './configuration';
import { showError } from '../notifications';
import type { Snapshots } from '../views/snapshots';

const DISMISSED_KEY = 'dismissedQuestions';
const MOST_PLACES_LISTED = 8;

export function createEditor(
  configuration: Configuration,
  snapshots: Snapshots,
  documents: Documents & Shell,
  globalState: vscode.Memento,
): Editor {
  const dismissed = (): unknown[] => [globalState.get(DISMISSED_KEY) ?? []].flat();
  return {
    ...documents,
    ...createEditorTools(globalState),
    settings: () => configuration.get(),
    updateSettings: (changes) => configuration.update(changes),
    wasDismissed: (question) => dismissed().includes(question),
    dismiss: async (question) => globalState.update(DISMISSED_KEY, [...dismissed(), question]),

    askAboutSecrets,
    askForNote,
    pickConversation,
    confirmErasure,
    chooseErasures,
    showError,

    run: async (command, conversations) =>
      vscode.commands.executeCommand(`cairn.${command}`, { conversations }),
    copy: async (text) => vscode.env.clipboard.writeText(text),
    openLink: async (url) => void (await vscode.env.openExternal(vscode.Uri.parse(url, true))),
    openAttachment: (attachment) =>
      attachment.kind === 'text'
        ? snapshots.open(attachment.name, attachment.text)
        : snapshots.open(
            imageFileName(attachment.name, attachment.mediaType),
            Buffer.from(attachment.data, 'base64'),
          ),
  };
}

/** Resizing may have changed the format, and the editor picks its viewer by the ending. */
function imageFileName(name: string, mediaType: string): string {
  return `${name.replace(/\.\w+$/, '')}.${mediaType.replace('image/', '')}`;
}

async function confirmErasure({
  question,
  detail,
  button,
  everywhereButton,
  notesButton,
}: ErasureQuestion): ReturnType<Editor['confirmErasure']> {
  const buttons = [button, everywhereButton, notesButton].filter((label) => label !== undefined);
  const choice = await vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons);
  if (choice === undefined) return undefined;
  if (choice === notesButton) return 'with-notes';
  return choice === button ? 'here' : 'everywhere';
}

async function askAboutSecrets(places: string[]): Promise<'mask' | 'send' | undefined> {
  const more = places.length - MOST_PLACES_LISTED;
  const listed = [...places.slice(0, MOST_PLACES_LISTED), ...(more > 0 ? [`and ${more} more`] : [])];
  const choice = await vscode.window.showWarningMessage(
    'This looks as if it holds a secret.',
    { modal: true, detail: `${listed.join('\n')}\n\nIt has not been stored or sent.` },
    'Mask',
    'Send anyway',
  );
  return choice && (choice === 'Mask' ? 'mask' : 'send');
}
