/** Which text editor the user means while the chat has the focus, and what its document is called. */
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Lines } from '../chat/ports/editor-files';
import { type Selection, selectionIn } from '../core/prompt/selection';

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

/** All that is selected, in order. */
export function selectedLines({ document, selections }: vscode.TextEditor): Lines | undefined {
  const ranges = selections
    .filter(({ isEmpty }) => !isEmpty)
    .sort((one, other) => one.start.compareTo(other.start));
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last) return undefined;
  // A selection of whole lines ends at the start of the next one.
  const lastLine = last.end.character === 0 ? last.end.line : last.end.line + 1;
  const firstLine = first.start.line + 1;
  return {
    lines: lastLine > firstLine ? `${firstLine}-${lastLine}` : `${firstLine}`,
    ...selectionOf(document, ranges),
  };
}

export function selectionOf(document: vscode.TextDocument, ranges: vscode.Range[]): Selection {
  const offsets = ranges.map(({ start, end }) => ({
    start: document.offsetAt(start),
    end: document.offsetAt(end),
  }));
  return selectionIn(document.getText(), offsets);
}
