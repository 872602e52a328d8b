/** Remember and Show Notes. */
import * as vscode from 'vscode';
import { budgetOf, NOTE_START_LENGTH } from '../../chat/view/intents/memory-intents';
import type { Notes } from '../../chat/memory/notes';
import type { Store } from '../../chat/ports/store';
import type { Session } from '../../chat/session/session';
import type { Note } from '../../core/recall/notes';
import { excerpt } from '../../core/text';
import { age } from '../local-time';
import { showError, showInfo, withoutIcons } from '../notifications';
import { documentName } from '../text-editors';

const EDIT = { iconPath: new vscode.ThemeIcon('edit'), tooltip: 'Edit' };
const SOURCE = { iconPath: new vscode.ThemeIcon('go-to-file'), tooltip: 'Open Source' };
const DELETE = { iconPath: new vscode.ThemeIcon('trash'), tooltip: 'Delete' };

type NoteRow = vscode.QuickPickItem & { note: Note };

/** It begins with the editor's selection, if there is one. */
export async function remember(notes: Notes, session: Session): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const text = editor ? excerpt(editor.document.getText(editor.selection), NOTE_START_LENGTH) : '';
  const source =
    editor && text
      ? { file: `${documentName(editor.document.uri)}:${editor.selection.start.line + 1}` }
      : { conversation: session.id };
  if (await notes.edit({ text, ...source }, budgetOf(session)))
    vscode.window.setStatusBarMessage('Cairn: note saved', 3000);
}

export async function showNotes(
  notes: Notes,
  session: Session,
  store: Pick<Store, 'list' | 'locate'>,
  open: (conversation: string, message?: string) => Promise<void>,
): Promise<void> {
  for (let isFirst = true; ; isFirst = false) {
    const all = await notes.refresh();
    if (notes.problem) return showError(notes.problem);
    if (all.length === 0)
      return isFirst ? showInfo('This workspace has no notes. Save one with Cairn: Remember.') : undefined;
    const titles = new Map((await store.list()).map(({ id, title }) => [id, title]));
    const rows = all.toReversed().map(async (note): Promise<NoteRow> => {
      const title = note.conversation && titles.get((await store.locate(note.conversation)) ?? '');
      const source = note.file ?? (title && `"${title}"`);
      return {
        note,
        label: withoutIcons(note.text),
        detail: withoutIcons(
          [source && `From ${source}`, note.at > 0 && age(note.at, Date.now())].filter(Boolean).join(' · '),
        ),
        buttons: title ? [EDIT, SOURCE, DELETE] : [EDIT, DELETE],
      };
    });
    const choice = await choose(await Promise.all(rows));
    if (!choice) return;
    const { note, button } = choice;
    if (button === SOURCE && note.conversation) return open(note.conversation, note.message);
    if (button !== DELETE) await notes.edit(note, budgetOf(session));
    else if (
      await vscode.window.showWarningMessage(
        'Delete this note?',
        { modal: true, detail: note.text },
        'Delete',
      )
    )
      await notes.remove([note.id]);
  }
}

function choose(rows: NoteRow[]): Promise<{ note: Note; button: vscode.QuickInputButton } | undefined> {
  const list = vscode.window.createQuickPick<NoteRow>();
  return new Promise<{ note: Note; button: vscode.QuickInputButton } | undefined>((resolve) => {
    list.title = 'Show Notes';
    list.placeholder = 'Choose a note to edit it';
    list.items = rows;
    list.onDidAccept(
      () => list.selectedItems[0] && resolve({ note: list.selectedItems[0].note, button: EDIT }),
    );
    list.onDidTriggerItemButton(({ item, button }) => resolve({ note: item.note, button }));
    list.onDidHide(() => resolve(undefined));
    list.show();
  }).finally(() => list.dispose());
}
