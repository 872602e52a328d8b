/** Open History Folder, and what follows a change of `cairn.history.folder`. */
import { mkdir } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { inert, showWarning } from '../notifications';

/** Only a desktop editor on the same machine can open a file manager. Elsewhere the path is shown. */
export async function openHistoryFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (vscode.env.uiKind === vscode.UIKind.Desktop && !vscode.env.remoteName)
    return vscode.commands.executeCommand('revealFileInOS', vscode.Uri.file(folder));
  void vscode.window
    .showInformationMessage(inert(`This workspace's history is in ${folder}`), 'Copy Path')
    .then((choice) => choice && vscode.env.clipboard.writeText(folder));
}

interface NextFolder {
  path: string;
  /** Why it cannot be used. */
  problem?: string;
}

/**
 * The move waits for a start, since the settings editor saves a path while it is still being typed. Another
 * window may start first and empty this one's folder, so each later write there is marked for the next move.
 */
export function followHistoryFolder(
  { store, report }: Pick<Chat, 'store' | 'report'>,
  markUsed: () => Promise<void>,
  nextFolder: () => Promise<NextFolder | undefined>,
): vscode.Disposable {
  let isMarking = false;
  return vscode.workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration('cairn.history.folder')) return;
    if (!isMarking) store.onChange(() => void markUsed());
    isMarking = true;
    nextFolder()
      .then((next) => next && offerMove(next))
      .catch(report);
  });
}

async function offerMove({ path, problem }: NextFolder): Promise<void> {
  if (problem) return showWarning(`${problem} History stays where it is.`);
  const text = inert(`History moves to ${path} when the window reloads.`);
  if (await vscode.window.showInformationMessage(text, 'Reload Window'))
    await vscode.commands.executeCommand('workbench.action.reloadWindow');
}
