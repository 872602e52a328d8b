/** Tells the open conversations what the user looks at, and when an applied edit may have been undone. */
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Terminals } from '../ports/terminals';

/** Typing and scrolling are gathered for this long. An undo counts at once. */
const PAUSE_MS = 150;

export function watchDocuments(
  { sessions, report }: Pick<Chat, 'sessions' | 'report'>,
  terminals: Terminals,
): vscode.Disposable {
  const touched = new Set<string>();
  let timer: NodeJS.Timeout | undefined;
  const look = (): void => {
    const names = new Set(touched);
    touched.clear();
    for (const { offers, edits, isWritable } of sessions.all()) {
      offers.refresh().catch(report);
      if (isWritable && names.size > 0) edits.follow((path) => names.has(posix.basename(path))).catch(report);
    }
  };
  const lookIn = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(look, ms);
  };
  const lookSoon = (): void => lookIn(PAUSE_MS);
  const touch = ({ path, scheme }: vscode.Uri, ms = PAUSE_MS): void => {
    if (scheme !== 'file' && scheme !== 'untitled') return;
    touched.add(posix.basename(path).normalize());
    lookIn(ms);
  };
  // Undoing the creation of a file changes no document.
  const files = vscode.workspace.createFileSystemWatcher('**', false, true, false);
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => lookIn(0)),
    vscode.window.onDidChangeVisibleTextEditors(lookSoon),
    vscode.window.onDidChangeTextEditorSelection(lookSoon),
    vscode.window.onDidChangeTextEditorVisibleRanges(lookSoon),
    vscode.workspace.onDidChangeTextDocument(({ document, reason }) =>
      touch(document.uri, reason ? 0 : PAUSE_MS),
    ),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => touch(uri)),
    files,
    files.onDidCreate((uri) => touch(uri)),
    files.onDidDelete((uri) => touch(uri)),
    terminals.onDidChangeFailure(() => sessions.all().forEach((session) => session.changed())),
    { dispose: () => clearTimeout(timer) },
  );
}
