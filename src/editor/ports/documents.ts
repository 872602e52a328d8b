/** The chat's `Documents`, on the real editor. */
import * as vscode from 'vscode';
import type { Documents } from '../../chat/ports/documents';
import { withoutIcons } from '../notifications';
import { documentName } from '../text-editors';
import type { Snapshots } from '../views/snapshots';
import { useCode } from './code-actions';
import { FileChanges } from './file-changes';
import { Reviews } from './reviews';
import type { Terminals } from './terminals';

export function createDocuments(
  snapshots: Snapshots,
  terminals: Terminals,
  subscriptions: vscode.Disposable[],
): Documents {
  const [changes, reviews] = [new FileChanges(), new Reviews(snapshots)];
  subscriptions.push(changes, reviews);
  return {
    openFile,
    chooseFile,
    useCode: async (how, code, language) =>
      how === 'terminal' ? terminals.type(code, language) : useCode(how, code, language, snapshots),
    documentText: (where) =>
      vscode.workspace.textDocuments
        .find(
          ({ uri }) => (uri.scheme === 'file' || uri.scheme === 'untitled') && documentName(uri) === where,
        )
        ?.getText(),
    showChanges: (files, settle) => reviews.show(files, settle),
    applyChanges: async (files) => {
      const result = await changes.apply(files);
      if (result.isApplied) await reviews.close(files);
      return result;
    },
    rescue: (file) => changes.rescue(file),
  };
}

/** `line` counts from 1. Images and other files that are not text open in their own viewers. */
async function openFile(absolutePath: string, line?: number): Promise<void> {
  const index = Math.max(0, (line ?? 1) - 1);
  const options = line === undefined ? {} : { selection: new vscode.Range(index, 0, index, 0) };
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(absolutePath), options);
}

async function chooseFile(absolutePaths: string[]): Promise<string | undefined> {
  const items = absolutePaths.map((path) => ({
    path,
    label: withoutIcons(documentName(vscode.Uri.file(path))),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Several files have that name' }))?.path;
}
