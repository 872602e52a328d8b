/** The editor's folders, documents and diagnostics, for the code that reads the workspace. */
import * as vscode from 'vscode';
import type { EditorFiles, Problem } from '../../chat/ports/editor-files';

export function createEditorFiles(): EditorFiles {
  return {
    folders: () =>
      (vscode.workspace.workspaceFolders ?? [])
        .filter(({ uri }) => uri.scheme === 'file')
        .map(({ name, uri }) => ({ name, path: uri.fsPath })),
    isTrusted: () => vscode.workspace.isTrusted,
    unsaved: () =>
      vscode.workspace.textDocuments
        .filter(({ isDirty, uri }) => isDirty && uri.scheme === 'file')
        .map((document) => ({ path: document.uri.fsPath, text: () => document.getText() })),
    encodingOf: (path) =>
      vscode.workspace.getConfiguration('files', vscode.Uri.file(path)).get('encoding', 'utf8'),
    // A copy, because a view would cross to the editor's process with the whole buffer behind it.
    decode: async (bytes, path) =>
      vscode.workspace.decode(new Uint8Array(bytes), { uri: vscode.Uri.file(path) }),
    problems: () =>
      vscode.languages
        .getDiagnostics()
        .filter(([uri]) => uri.scheme === 'file')
        .flatMap(([uri, diagnostics]) =>
          diagnostics.flatMap((diagnostic) => problemOf(uri, diagnostic) ?? []),
        ),
  };
}

/** Hints are left out, as in the Problems view. */
function problemOf(uri: vscode.Uri, diagnostic: vscode.Diagnostic): Problem | undefined {
  const severity = (['error', 'warning', 'info', undefined] as const)[diagnostic.severity];
  if (!severity) return undefined;
  const { code, message, range, source } = diagnostic;
  const label = [source, typeof code === 'object' ? code?.value : code].filter(Boolean).join(' ');
  return { path: uri.fsPath, line: range.start.line + 1, severity, message, source: label };
}
