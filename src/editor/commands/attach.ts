/** Add Selection to Chat and Add File to Chat: snapshots of what the user points at in the editor. */
import * as vscode from 'vscode';
import type { Attached, Workspace } from '../../chat/ports/workspace';
import { excerptAttachment, type Selection } from '../../core/prompt/selection';
import { isBlank } from '../../core/text';
import { currentTextEditor, documentName, selectedLines } from '../text-editors';

export function attachSelection(maxBytes: number): Attached {
  const editor = currentTextEditor(() => true);
  if (!editor) return { kind: 'refused', reason: 'Open a file and select some text first.' };
  const selection = selectedLines(editor);
  if (!selection) return { kind: 'refused', reason: 'Select some text first, or add the whole file.' };
  const attached = snapshot(`${documentName(editor.document.uri)}:${selection.lines}`, selection, maxBytes);
  return attached.kind === 'attachment' ? { ...attached, isExcerpt: true } : attached;
}

/** Without `uris`, the file of the active tab. `maxBytes` holds for each file. */
export async function attachUris(
  workspace: Workspace,
  uris: readonly vscode.Uri[] | undefined,
  maxBytes: number,
): Promise<Attached[]> {
  const picked = uris ?? activeUris();
  if (!uris && picked.length === 0) return [{ kind: 'refused', reason: 'Open a file first.' }];
  const attached: Attached[] = [];
  for (const uri of picked) {
    const isOnDisk = uri.scheme === 'file';
    attached.push(
      await (isOnDisk ? workspace.attachFile(uri.fsPath, maxBytes) : attachDocument(uri, maxBytes)),
    );
  }
  return attached;
}

function activeUris(): vscode.Uri[] {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  // Images open in a custom editor, and a binary or very large file has a tab but no text editor.
  if (input instanceof vscode.TabInputCustom || input instanceof vscode.TabInputText) return [input.uri];
  const editor = currentTextEditor(() => true);
  return editor ? [editor.document.uri] : [];
}

/** An untitled document, or one that another extension provides. */
async function attachDocument(uri: vscode.Uri, maxBytes: number): Promise<Attached> {
  const name = documentName(uri);
  try {
    return snapshot(
      name,
      { text: (await vscode.workspace.openTextDocument(uri)).getText().replaceAll('\r\n', '\n') },
      maxBytes,
    );
  } catch {
    return {
      kind: 'refused',
      reason: `${name} cannot be opened as text. It may be a folder or a binary file.`,
    };
  }
}

function snapshot(name: string, selection: Selection, maxBytes: number): Attached {
  if (isBlank(selection.text)) return { kind: 'refused', reason: `${name} is empty.` };
  const attachment = excerptAttachment(name, selection, maxBytes);
  if (attachment.text === '') return { kind: 'refused', reason: `There is no room left for ${name}.` };
  return { kind: 'attachment', attachment };
}
