/** Passes on to the chat what happens in the editor. */
import * as vscode from 'vscode';
import type { View } from '../../chat/view/view';
import { expireHistory } from '../commands/clear';
import type { Configuration } from '../ports/configuration';
import { watchEditor } from './milestone-watcher';

export function followEditor(
  panel: View,
  configuration: Configuration,
  secrets: vscode.SecretStorage,
): vscode.Disposable {
  const { chat } = panel;
  const { report, connection, inputsReader, changed } = chat.services;
  const refreshModelAndProject = (): void => void chat.refreshModelAndProject().catch(report);
  const readProject = (): void => void inputsReader.readProject().then(changed, report);
  const instructions = vscode.workspace.createFileSystemWatcher('**/{AGENTS,CLAUDE}.md');
  expireHistory(panel).catch(report);
  return vscode.Disposable.from(
    watchEditor((event) => void chat.exclusively(({ adviser }) => adviser.notice(event)).catch(report)),
    configuration.onDidChange(refreshModelAndProject),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('cairn.history.keepDays')) expireHistory(panel).catch(report);
      // The draft in the box is stored again once saving is back on.
      if (event.affectsConfiguration('cairn.history.persist') && configuration.get()['history.persist'])
        chat.session?.composer.update({});
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(refreshModelAndProject),
    secrets.onDidChange(() => {
      connection.keysChanged();
      refreshModelAndProject();
    }),
    instructions,
    instructions.onDidChange(readProject),
    instructions.onDidCreate(readProject),
    instructions.onDidDelete(readProject),
  );
}
