/** The dialogs of Remember, `@chat` and Delete. */
import * as vscode from 'vscode';
import type { Summary } from '../../chat/ports/store';
import { excerpt, plural } from '../../core/text';
import type { ErasureChoice } from '../../history/copies/brief-lines';
import { age } from '../local-time';
import { inert, withoutIcons } from '../notifications';

const PLACES: Record<ErasureChoice['kind'], string> = {
  brief: 'Brief of',
  'drafted-brief': 'Drafted brief in',
  draft: 'Draft in',
  title: 'Title of',
  pin: 'Pin in',
  cancelled: 'Cancelled message in',
  replaced: 'Replaced reply in',
  note: 'Note from',
};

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

export async function chooseErasures(choices: ErasureChoice[]): Promise<ErasureChoice[] | undefined> {
  const items = choices.map((choice) => ({
    choice,
    label: withoutIcons(excerpt(choice.text, 300)),
    detail: withoutIcons(`${PLACES[choice.kind]} "${excerpt(choice.title, 40) || 'Untitled conversation'}"`),
    picked: choice.isLikely,
  }));
  const ticked = await vscode.window.showQuickPick(
    items.toSorted((a, b) => Number(b.picked) - Number(a.picked)),
    {
      title: 'Erase These Too?',
      placeHolder: 'Ticked lines are erased. Escape erases nothing.',
      canPickMany: true,
      ignoreFocusOut: true,
    },
  );
  return ticked?.map(({ choice }) => choice);
}
