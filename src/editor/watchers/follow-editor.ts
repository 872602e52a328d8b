/** Passes on to the chat what happens in the editor. */
import * as vscode from 'vscode';
import type { Panel } from '../../chat/view/view';
import { expireHistory } from '../commands/clear';
import type { Configuration } from '../ports/configuration';
import { watchEditor } from './milestone-watcher';

export function followEditor(
  panel: Panel,
  configuration: Configuration,
  secrets: vscode.SecretStorage,
): vscode.Disposable {
  const { chat } = panel;
  const { report, connection, surroundings, changed } = chat.services;
  const lookAround = (): void => void chat.lookAround().catch(report);
  const readProject = (): void => void surroundings.readProject().then(changed, report);
  const instructions = vscode.workspace.createFileSystemWatcher('**/{AGENTS,CLAUDE}.md');
  expireHistory(panel).catch(report);
  return vscode.Disposable.from(
    watchEditor((event) => void chat.inTurn(({ adviser }) => adviser.notice(event)).catch(report)),
    configuration.onDidChange(lookAround),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('cairn.history.keepDays')) expireHistory(panel).catch(report);
      // The draft in the box is stored again once saving is back on.
      if (event.affectsConfiguration('cairn.history.persist') && configuration.get()['history.persist'])
        chat.thread?.composer.update({});
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(lookAround),
    secrets.onDidChange(() => {
      connection.keysChanged();
      lookAround();
    }),
    instructions,
    instructions.onDidChange(readProject),
    instructions.onDidCreate(readProject),
    instructions.onDidDelete(readProject),
  );
}
