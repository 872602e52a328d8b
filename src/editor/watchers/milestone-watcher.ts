/** The editor's events that may end a piece of work: commits, branch switches and test runs. */
import * as vscode from 'vscode';
import type { EditorEvent } from '../../core/advice/milestones/events';
import { watchGit } from './git-watcher';
import { watchTestRuns } from './test-run-watcher';

/** Returns at once. With no git, no shell integration or no folder, that source is quiet. */
export function watchEditor(listener: (event: EditorEvent) => void): vscode.Disposable {
  return vscode.Disposable.from(watchGit(listener), watchTestRuns(listener));
}
