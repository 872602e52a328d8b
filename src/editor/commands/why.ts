/** Why This Code?: opens the exchange behind the selected lines, and offers to ask about it. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { quotedTitle } from '../../chat/history/report';
import { attachChat } from '../../chat/session/attach-chat';
import type { View } from '../../chat/view/view';
import { attach } from '../../chat/view/view-actions';
import { excerptAttachment } from '../../core/prompt/selection';
import type { CodeOrigin } from '../../history/history';
import { inert, showInfo } from '../notifications';
import { currentTextEditor, documentName, selectionOf } from '../text-editors';
import type { Webviews } from '../views/webviews';

const ASK = 'Ask About It';
const WORDING: Record<CodeOrigin['by'], (title: string) => string> = {
  edit: (title) => `This code was written in ${title}.`,
  commit: (title) => `This code was committed during ${title}. Cairn saw no edit that wrote it.`,
  likeness: (title) =>
    `Cairn is not sure. An edit in ${title} wrote a line like this, but too little matches to tell.`,
};

type Needs = Pick<Chat, 'store' | 'workspace' | 'report'>;

export async function explainCode(view: View, webviews: Webviews, needs: Needs): Promise<void> {
  const editor = currentTextEditor(({ document }) => document.uri.scheme === 'file');
  if (!editor) return showInfo('Put the cursor on a line of a file first.');
  const { document, selection } = editor;
  const { start, end } = selection;
  const [first, last] = [start.line, end.character === 0 && end.line > start.line ? end.line - 1 : end.line];
  const name = documentName(document.uri);
  // Git knows the saved file, whose lines have other numbers.
  const { commits = [], paths = [] } = document.isDirty
    ? {}
    : await needs.workspace.blame(document.uri.fsPath, first + 1, last + 1);
  const question = {
    paths: [name, vscode.workspace.asRelativePath(document.uri, false), ...paths],
    text: document.getText(),
    first,
    last,
    commits: commits.map(({ hash }) => hash),
  };
  const origin = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Cairn: searching the history' },
    () => needs.store.askHistory('originOfCode', question),
  );
  if (!origin) {
    const [commit] = commits;
    const known = commit ? ` Git has it from ${commit.hash.slice(0, 7)}, "${commit.subject}".` : '';
    return showInfo(`No conversation of this workspace wrote or committed this code.${known}`);
  }
  await webviews.reveal(view);
  await view.visit(origin.name, origin.item);
  const label = `${name}:${first + 1}${last > first ? `-${last + 1}` : ''}`;
  const lines = selectionOf(document, [new vscode.Range(first, 0, last + 1, 0)]);

  async function ask(source: string): Promise<void> {
    const session = await view.startNew();
    await attachChat(session, source, needs.store);
    await attach(view, session, (maxBytes) => [
      { kind: 'attachment', attachment: excerptAttachment(label, lines, maxBytes) },
    ]);
    session.composer.append({ text: `Why is ${label} written this way?`, attachments: [] });
    await webviews.focus(view, 'message');
  }
  void vscode.window
    .showInformationMessage(inert(WORDING[origin.by](quotedTitle(origin.title))), ASK)
    .then((choice) => choice && ask(origin.name).catch(needs.report));
}
