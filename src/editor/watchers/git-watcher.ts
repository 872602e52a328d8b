/**
 * Commits and branch switches in every repository of the workspace. The built-in git extension only helps
 * to find repositories: its own events miss a terminal's commits, and wait until the window has the focus.
 */
import * as vscode from 'vscode';
import type { EditorEvent } from '../../core/advice/milestones/events';
import { type GitApi, gitApi } from '../git-extension';
import { RepositoryWatcher } from './repository-watcher';

export function watchGit(listener: (event: EditorEvent) => void): vscode.Disposable {
  let git: GitApi | undefined;
  const nested = new Map<string, vscode.Uri>();
  const folders = (): string[] =>
    [
      ...(vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri),
      ...(git?.repositories ?? []).map(({ rootUri }) => rootUri),
      ...nested.values(),
    ]
      .filter((uri) => uri.scheme === 'file' && vscode.workspace.getWorkspaceFolder(uri))
      .map((uri) => uri.fsPath);
  const repositories = new RepositoryWatcher(folders, listener);

  // The git extension scans one level deep. A deeper repository shows itself when its reflog is written.
  const reflogs = vscode.workspace.createFileSystemWatcher('**/.git/logs/HEAD', false, false, true);
  const noticeRepository = (reflog: vscode.Uri): void => {
    const root = vscode.Uri.joinPath(reflog, '..', '..', '..');
    nested.set(root.fsPath, root);
    void repositories.check();
  };
  reflogs.onDidCreate(noticeRepository);
  reflogs.onDidChange(noticeRepository);

  void gitApi().then((api) => (git = api));
  return vscode.Disposable.from(repositories, reflogs);
}
