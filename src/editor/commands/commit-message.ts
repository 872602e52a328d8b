/** Write Commit Message: a draft in Source Control's box. Nothing is committed. */
import * as vscode from 'vscode';
import type { Workspace } from '../../chat/ports/workspace';
import { draftCommitMessage } from '../../chat/session/draft-commit-message';
import type { Session } from '../../chat/session/session';
import { gitApi, type GitRepository } from '../git-extension';
import { showError, withCancellableProgress, withoutIcons } from '../notifications';

const LOGGED_MESSAGES = 10;

/** By the repository's root, so that a new draft takes the place of one that the user has not touched. */
const lastDrafts = new Map<string, string>();

/** `clicked` is what Source Control's menu passes: the repository's entry. */
export async function writeCommitMessage(
  session: Session,
  workspace: Workspace,
  clicked: unknown,
): Promise<void> {
  const repositories = await openRepositories();
  if (repositories.length === 0)
    return showError('Write Commit Message needs a git repository in a trusted workspace.');
  const repository = await choose(repositories, (clicked as { rootUri?: vscode.Uri } | undefined)?.rootUri);
  if (!repository) return;
  const root = repository.rootUri.fsPath;
  const draft = await withCancellableProgress('Writing a commit message…', async (signal) => {
    // A repository without a commit has no log.
    const commits = await repository.log({ maxEntries: LOGGED_MESSAGES }).catch(() => []);
    return draftCommitMessage(
      session,
      { root, log: commits.map(({ message }) => message) },
      workspace,
      signal,
    );
  });
  if (!draft) return;
  if ('problem' in draft) return showError(draft.problem);
  const { inputBox } = repository;
  const typed = inputBox.value.replace(lastDrafts.get(root) ?? '', '').trim();
  inputBox.value = [draft.message, typed].filter(Boolean).join('\n\n');
  lastDrafts.set(root, draft.message);
  await vscode.commands.executeCommand('workbench.view.scm');
}

async function openRepositories(): Promise<readonly GitRepository[]> {
  const git = await gitApi();
  if (git?.state === 'uninitialized') {
    await new Promise<void>((resolve) => {
      const listening = git.onDidChangeState(() => resolve(void listening.dispose()));
    });
  }
  return git?.repositories ?? [];
}

async function choose(
  repositories: readonly GitRepository[],
  clicked: vscode.Uri | undefined,
): Promise<GitRepository | undefined> {
  const named = repositories.filter(({ rootUri }) => rootUri.fsPath === clicked?.fsPath);
  const staged = repositories.filter(({ state }) => state.indexChanges.length > 0);
  const candidates = [named, staged].find(({ length }) => length > 0) ?? repositories;
  if (candidates.length === 1) return candidates[0];
  const items = candidates.map((repository) => ({
    repository,
    label: withoutIcons(vscode.workspace.asRelativePath(repository.rootUri)),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which repository?' }))?.repository;
}
