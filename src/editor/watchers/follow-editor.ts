/** Passes on to the chat what happens in the editor. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { expireHistory } from '../commands/clear';
import type { Configuration } from '../ports/configuration';
import { watchEditor } from './milestone-watcher';

export function followEditor(
  {
    sessions,
    milestones,
    erasure,
    connections,
    report,
  }: Pick<Chat, 'sessions' | 'milestones' | 'erasure' | 'connections' | 'report'>,
  configuration: Configuration,
  secrets: vscode.SecretStorage,
): vscode.Disposable {
  const refreshModelAndProject = (): void => {
    for (const session of sessions.all()) session.refreshModelAndProject().catch(report);
  };
  const readProject = (): void => {
    for (const session of sessions.all()) session.inputs.readProject().then(() => session.changed(), report);
  };
  const instructions = vscode.workspace.createFileSystemWatcher('**/{AGENTS,CLAUDE,copilot-instructions}.md');
  expireHistory(erasure).catch(report);
  return vscode.Disposable.from(
    watchEditor((event) => void milestones.notice(event).catch(report)),
    configuration.onDidChange(refreshModelAndProject),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('cairn.history.keepDays')) expireHistory(erasure).catch(report);
      // The draft in the box is stored again once saving is back on.
      if (event.affectsConfiguration('cairn.history.persist') && configuration.get()['history.persist'])
        for (const { composer } of sessions.all()) composer.update({});
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(refreshModelAndProject),
    secrets.onDidChange(() => {
      connections.keysChanged();
      refreshModelAndProject();
    }),
    instructions,
    instructions.onDidChange(readProject),
    instructions.onDidCreate(readProject),
    instructions.onDidDelete(readProject),
  );
}
