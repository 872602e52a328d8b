/** The editor's folders, documents and diagnostics, for the code that reads the workspace. */
import * as vscode from 'vscode';
import type { ActiveEditor, EditorFiles, Diagnostic } from '../../chat/ports/editor-files';
import { gitPath } from '../git-extension';
import { currentTextEditor, selectedLines, selectionOf } from '../text-editors';
import { isSnapshotActive } from '../views/snapshot-tabs';
import { documentAt } from './open-document';
import { extentOf, findSymbols } from './symbols';
import type { Terminals } from './terminals';

export function createEditorFiles(terminals: Terminals): EditorFiles {
  let last: ActiveEditor | undefined;
  return {
    folders: () =>
      (vscode.workspace.workspaceFolders ?? [])
        .filter(({ uri }) => uri.scheme === 'file')
        .map(({ name, uri }) => ({ name, path: uri.fsPath })),
    isTrusted: () => vscode.workspace.isTrusted,
    gitPath,
    unsaved: () =>
      vscode.workspace.textDocuments
        .filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file')
        .map((document) => ({ path: document.uri.fsPath, text: () => document.getText() })),
    // A copy, because a view would cross to the editor's process with the whole buffer behind it.
    decode: async (bytes, path) => {
      const copy = new Uint8Array(bytes);
      // Reopen with Encoding tells how a file is to be read.
      const encoding = (await documentAt(path, vscode.workspace.textDocuments))?.encoding;
      return encoding
        ? vscode.workspace.decode(copy, { encoding })
        : vscode.workspace.decode(copy, { uri: vscode.Uri.file(path) });
    },
    problems: () =>
      vscode.languages
        .getDiagnostics()
        .filter(([uri]) => uri.scheme === 'file')
        .flatMap(([uri, diagnostics]) =>
          diagnostics.flatMap((diagnostic) => problemOf(uri, diagnostic) ?? []),
        ),
    // Looking at what will be sent must not change it.
    activeEditor: () => (last = activeEditor() ?? (isSnapshotActive() ? last : undefined)),
    openPaths: () => {
      const inputs = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input));
      const uris = inputs.flatMap((input) => (input instanceof vscode.TabInputText ? input.uri : []));
      const active = currentTextEditor(isFile)?.document.uri;
      return [active ?? [], uris].flat().flatMap(({ scheme, fsPath }) => (scheme === 'file' ? fsPath : []));
    },
    symbols: findSymbols,
    extentOf,
    terminalText: (source) => terminals.read(source),
    failedCommand: () => terminals.failedCommand,
    forgetFailedCommand: () => terminals.forgetFailure(),
  };
}

function isFile({ document }: vscode.TextEditor): boolean {
  return document.uri.scheme === 'file';
}

function activeEditor(): ActiveEditor | undefined {
  const editor = currentTextEditor(isFile);
  if (!editor) return undefined;
  const { document, visibleRanges } = editor;
  const [first, last] = [visibleRanges[0]?.start.line ?? 0, visibleRanges.at(-1)?.end.line ?? 0];
  return {
    path: document.uri.fsPath,
    selection: selectedLines(editor),
    visible: {
      lines: `${first + 1}-${last + 1}`,
      read: () => selectionOf(document, [new vscode.Range(first, 0, last + 1, 0)]),
    },
    text: () => document.getText().replaceAll('\r\n', '\n'),
  };
}

/** Hints are left out, as in the Problems view. */
function problemOf(uri: vscode.Uri, diagnostic: vscode.Diagnostic): Diagnostic | undefined {
  const severity = (['error', 'warning', 'info', undefined] as const)[diagnostic.severity];
  if (!severity) return undefined;
  const { code, message, range, source } = diagnostic;
  const label = [source, typeof code === 'object' ? code?.value : code].filter(Boolean).join(' ');
  return { path: uri.fsPath, line: range.start.line + 1, severity, message, source: label };
}
