/** The dialogs of Remember and `@chat`. */
import * as vscode from 'vscode';
import type { Summary } from '../../chat/ports/store';
import { plural } from '../../core/text';
import { age } from '../local-time';
import { inert, withoutIcons } from '../notifications';

export async function askForNote(value: string, problem?: string): Promise<string | undefined> {
  const question = 'What should Cairn remember? Every conversation of this workspace is sent this note.';
  const prompt = problem ? `Not saved. ${inert(problem)} ${question}` : question;
  return vscode.window.showInputBox({ title: 'Remember', prompt, value, ignoreFocusOut: true });
}

export async function pickConversation(summaries: Summary[]): Promise<string | undefined> {
  const items = summaries.map(({ id, title, activeAt, exchanges }) => ({
    id,
    label: withoutIcons(title || 'Untitled conversation'),
    description: `${age(activeAt, Date.now())} · ${plural(exchanges, 'exchange')}`,
  }));
  // The panel takes the focus back after a choice in its own list.
  const options = { title: 'Attach a Conversation', ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(items, options))?.id;
}
