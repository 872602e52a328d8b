/** Apply and Revert: a set of changes in the files, as one undo step. */
import { chmod, rmdir } from 'node:fs/promises';
import * as vscode from 'vscode';
import type { Documents, FileChange } from '../../chat/ports/documents';
import { serial } from '../../core/serial';
import { saveAsIs } from './save-as-is';

const MOST_SAVED_TEXTS = 20;

export class FileChanges implements vscode.Disposable {
  /** The texts of each document before and after Apply saved it. An undo or a redo to one of them is saved too. */
  private readonly saved = new Map<string, string[]>();
  private readonly inOrder = serial();
  private readonly watching = vscode.workspace.onDidChangeTextDocument((event) => this.saveUndo(event));

  async apply(changes: FileChange[]): ReturnType<Documents['applyChanges']> {
    const created = changes.filter(({ before }) => before === undefined);
    const edited: { change: FileChange; document: vscode.TextDocument }[] = [];
    for (const change of changes.filter(({ before, after }) => before !== undefined && after !== undefined)) {
      const document = await vscode.workspace.openTextDocument(uriOf(change));
      if (!(await canHold(document, change.after ?? '')))
        return {
          isApplied: false,
          problem: `${change.name} is in ${document.encoding}, which lacks a character of the new text.`,
        };
      edited.push({ change, document });
    }
    // From here on nothing is awaited, and the editor refuses an edit to a document that has moved on.
    const stale = edited.find(
      ({ change, document }) => withPlainEnds(document.getText()) !== withPlainEnds(change.before ?? ''),
    );
    if (stale) {
      const problem = `The editor's text of ${stale.change.name} differs from the file. It has just changed, or is open in the wrong encoding.`;
      return { isApplied: false, problem };
    }
    const clean = edited
      .filter(({ document }) => !document.isDirty)
      .map((each) => ({ ...each, earlier: this.saved.get(each.document.uri.toString()) ?? [] }));
    const edit = new vscode.WorkspaceEdit();
    // In order, since one change may free the name that the next one takes.
    for (const change of changes) addTo(edit, change);
    if (!(await vscode.workspace.applyEdit(edit))) {
      await Promise.all(created.map(removeIfCreated));
      return {
        isApplied: false,
        problem: 'The editor refused the edit. A file may be read-only, or have just changed.',
      };
    }

    const unsaved: string[] = [];
    for (const { absolutePath, restores } of created) if (restores) await chmod(absolutePath, restores.mode);
    for (const { change, earlier } of clean) {
      const document = await vscode.workspace.openTextDocument(uriOf(change.movedTo ?? change));
      const texts = new Set([...earlier, ...[change.before ?? '', change.after ?? ''].map(withPlainEnds)]);
      if (document.isDirty) await this.inOrder(() => saveAsIs(document));
      // After an undo has moved files, the editor may go on calling a saved document dirty.
      if (document.isDirty && !(await isOnDisk(document))) unsaved.push(change.movedTo?.name ?? change.name);
      else
        for (const uri of [document.uri, uriOf(change)])
          this.saved.set(uri.toString(), [...texts].slice(-MOST_SAVED_TEXTS));
    }
    for (const change of changes) if (change.prunes) await removeEmptyFolders(uriOf(change));
    // The focus moves to a changed file, so that Undo acts on the edit.
    const first = edited[0]?.change ?? created[0];
    const start = new vscode.Position(first?.replacements[0]?.start.line ?? 0, 0);
    if (first)
      await vscode.window.showTextDocument(uriOf(first.movedTo ?? first), {
        preview: false,
        selection: new vscode.Range(start, start),
      });
    return {
      isApplied: true,
      ...(unsaved.length > 0 && { problem: `${unsaved.join(', ')} could not be saved.` }),
    };
  }

  async rescue(change: FileChange): Promise<void> {
    const { workspace } = vscode;
    const uri = uriOf(change.movedTo ?? change);
    const { languageId: language, encoding } = await workspace.openTextDocument(uri);
    const kept = await workspace.openTextDocument({ content: change.after, language });
    await vscode.window.showTextDocument(kept, { preview: false });
    // The old text fitted before.
    if (change.before === undefined) await workspace.fs.delete(uri);
    else await workspace.fs.writeFile(uri, await workspace.encode(change.before, { encoding }));
  }

  dispose(): void {
    this.watching.dispose();
  }

  /** Undoing a rename brings the old text back as a change that has no reason, so the text decides. */
  private saveUndo({ document, reason, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const key = document.uri.toString();
    const isKnown = (): boolean => !!this.saved.get(key)?.includes(withPlainEnds(document.getText()));
    if (isKnown())
      void this.inOrder(async () => {
        // An undo that comes during a save is not in it, and yet the document is then called clean.
        const isUnsaved = document.isDirty || (reason !== undefined && !(await isOnDisk(document)));
        if (isUnsaved && isKnown() && !document.isClosed) await saveAsIs(document);
      });
    // Once the user has typed in the file, saving it is theirs to decide.
    else if (reason === undefined && contentChanges.length > 0) this.saved.delete(key);
  }
}

function addTo(edit: vscode.WorkspaceEdit, change: FileChange): void {
  const uri = uriOf(change);
  if (change.before === undefined) return edit.createFile(uri, { contents: contentsOf(change) });
  if (change.after === undefined) return edit.deleteFile(uri);
  const target = uriOf(change.movedTo ?? change);
  if (change.movedTo) edit.renameFile(uri, target);
  for (const { start, end, text } of change.replacements)
    edit.replace(target, new vscode.Range(start.line, start.character, end.line, end.character), text);
}

function contentsOf({ restores, after }: FileChange): Uint8Array {
  return restores ? new Uint8Array(Buffer.from(restores.data, 'base64')) : new TextEncoder().encode(after);
}

function uriOf({ absolutePath }: { absolutePath: string }): vscode.Uri {
  return vscode.Uri.file(absolutePath);
}

async function isOnDisk(document: vscode.TextDocument): Promise<boolean> {
  const { uri, encoding } = document;
  const saved = await vscode.workspace.fs.readFile(uri).then(
    (bytes) => vscode.workspace.decode(bytes, { encoding }),
    () => undefined,
  );
  return saved === document.getText();
}

async function removeEmptyFolders(file: vscode.Uri): Promise<void> {
  const folder = vscode.Uri.joinPath(file, '..');
  const root = vscode.workspace.getWorkspaceFolder(folder)?.uri;
  if (root && root.fsPath !== folder.fsPath)
    await rmdir(folder.fsPath).then(
      () => removeEmptyFolders(folder),
      () => undefined,
    );
}

function withPlainEnds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** Saving would turn a character that the encoding lacks into a question mark. */
async function canHold({ encoding }: vscode.TextDocument, text: string): Promise<boolean> {
  if (encoding.startsWith('utf')) return true;
  return (
    (await vscode.workspace.decode(await vscode.workspace.encode(text, { encoding }), { encoding })) === text
  );
}

/** The editor does not take back the files that it made before another part of the edit failed. */
async function removeIfCreated(change: FileChange): Promise<void> {
  const { fs } = vscode.workspace;
  const bytes = await fs.readFile(uriOf(change)).then(undefined, () => undefined);
  if (bytes && Buffer.compare(contentsOf(change), bytes) === 0) await fs.delete(uriOf(change));
}
