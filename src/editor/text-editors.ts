/** Which text editor the user means while the chat has the focus, and what its document is called. */
import { posix } from 'node:path';
import * as vscode from 'vscode';

/** The Output view counts as a text editor too, but has no column. */
export function currentTextEditor(
  accepts: (editor: vscode.TextEditor) => boolean,
): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors, tabGroups } = vscode.window;
  if (activeTextEditor && accepts(activeTextEditor)) return activeTextEditor;
  const visible = visibleTextEditors.filter((editor) => editor.viewColumn !== undefined && accepts(editor));
  return (
    visible.find(({ viewColumn }) => viewColumn === tabGroups.activeTabGroup.viewColumn) ?? visible.at(-1)
  );
}

/** A document from elsewhere goes by its last name alone, which keeps the user's folders out of requests. */
export function documentName(uri: vscode.Uri): string {
  const isInWorkspace = vscode.workspace.getWorkspaceFolder(uri) !== undefined;
  return (isInWorkspace ? vscode.workspace.asRelativePath(uri) : posix.basename(uri.path)).normalize();
}
