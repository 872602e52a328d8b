/** Saving a document with the text that it has. A formatter would change it, and add an undo step of its own. */
import * as vscode from 'vscode';

const REWRITING_SETTINGS = [
  'editor.formatOnSave',
  'editor.codeActionsOnSave',
  'files.trimTrailingWhitespace',
  'files.insertFinalNewline',
  'files.trimFinalNewlines',
];

export async function saveAsIs(document: vscode.TextDocument): Promise<void> {
  if (!isRewrittenOnSave(document)) return void (await document.save());
  // The editor skips all that only for the active document.
  const active = vscode.window.activeTextEditor;
  const isActive = (): boolean => vscode.window.activeTextEditor?.document === document;
  await vscode.window.showTextDocument(document, { preview: false });
  if (!isActive()) return;
  await vscode.commands.executeCommand('workbench.action.files.saveWithoutFormatting');
  if (active && active.document !== document && !active.document.isClosed && isActive())
    await vscode.window.showTextDocument(active.document, { viewColumn: active.viewColumn });
}

function isRewrittenOnSave(document: vscode.TextDocument): boolean {
  const settings = vscode.workspace.getConfiguration(undefined, document);
  return REWRITING_SETTINGS.map((name) => settings.get(name)).some((value) =>
    value && typeof value === 'object' ? Object.keys(value).length > 0 : value,
  );
}
