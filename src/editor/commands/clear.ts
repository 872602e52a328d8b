/** Clear History, Undo Clear, and the expiry of idle conversations. */
import * as vscode from 'vscode';
import type { Panel } from '../../chat/panel/panel';
import { plural } from '../../core/text';
import { confirm, showInfo } from '../notifications';
import { pickScope } from './scope';

export async function clearHistory({ erasure }: Panel): Promise<void> {
  const scope = await pickScope('Clear History');
  if (!scope) return;
  const question =
    scope === 'all' ? 'Clear all conversations in this workspace?' : 'Clear this conversation?';
  if (
    !(await confirm(
      question,
      'The text is erased from disk. Undo Clear works until this window closes.',
      'Clear',
    ))
  )
    return;
  const count = await erasure.clear(scope, { canUndo: true });
  if (count === 0) showInfo('There was nothing to clear.');
  else void offerUndo(`Cleared ${plural(count, 'conversation')}.`);
}

export async function undoClear({ erasure }: Panel): Promise<void> {
  const count = await erasure.undoClear();
  showInfo(
    count === 0
      ? 'There is nothing to undo: nothing has been cleared in this window.'
      : `Restored ${plural(count, 'conversation')}.`,
  );
}

export async function expireHistory({ erasure, chat }: Panel): Promise<void> {
  const days = chat.services.editor.settings()['history.keepDays'];
  const count = await erasure.expire();
  if (count > 0)
    void offerUndo(
      `Erased ${plural(count, 'conversation')} idle for more than ${plural(days, 'day')} (cairn.history.keepDays).`,
    );
}

async function offerUndo(text: string): Promise<void> {
  if (await vscode.window.showInformationMessage(text, 'Undo'))
    await vscode.commands.executeCommand('cairn.undoClear');
}
