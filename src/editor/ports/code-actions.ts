/** A block's way back to the editor: Insert at cursor, Compare and New file. */
import { posix } from 'node:path';
import * as vscode from 'vscode';
import type { CodeResult } from '../../chat/ports/documents';
import { traceChange } from '../../core/edits/trace';
import { MASK } from '../../core/secrets/placeholders';
import { findSecrets } from '../../core/secrets/secrets';
import { SNAPSHOT_SCHEME, type Snapshots } from '../views/snapshots';
import { currentTextEditor, documentName } from '../text-editors';

/** What Compare showed: `code` in place of `range`, while the document had `text`. */
interface Comparison {
  document: vscode.TextDocument;
  text: string;
  selection: vscode.Selection;
  range: vscode.Range;
  code: string;
  /** The URI of its right side. */
  shownAt?: string;
}

let lastComparison: Comparison | undefined;

/** The labels of code fences that differ from the editor's name for their language. */
const LANGUAGE_LABELS: Record<string, string[]> = {
  bat: ['cmd', 'batch'],
  cpp: ['c++', 'cc', 'cxx', 'hpp'],
  csharp: ['cs', 'c#'],
  diff: ['patch'],
  dockerfile: ['docker'],
  fsharp: ['fs', 'f#'],
  go: ['golang'],
  javascript: ['js', 'mjs', 'cjs'],
  javascriptreact: ['jsx'],
  kotlin: ['kt'],
  makefile: ['make'],
  markdown: ['md'],
  'objective-c': ['objc'],
  perl: ['pl'],
  powershell: ['ps1', 'pwsh'],
  python: ['py', 'python3'],
  ruby: ['rb'],
  rust: ['rs'],
  shellscript: ['sh', 'bash', 'zsh', 'shell', 'console'],
  typescript: ['ts', 'mts', 'cts'],
  typescriptreact: ['tsx'],
  xml: ['svg'],
  yaml: ['yml'],
};

export async function useCode(
  how: 'insert' | 'compare' | 'new-file',
  code: string,
  language: string,
  snapshots: Snapshots,
): Promise<CodeResult> {
  if (how === 'new-file') return openUntitled(code, language);
  const editor = (await leaveComparison()) ?? currentTextEditor(isUsersOwn);
  if (!editor) return { kind: 'refused', reason: 'Open a file first, or use New file.' };
  if (how === 'compare') return compare(editor, code, snapshots);

  const compared =
    lastComparison?.code === code && !lastComparison.document.isClosed ? lastComparison : undefined;
  lastComparison = undefined;
  if (!compared) return insert(editor, editor.selection, code);
  const { document, text, selection, range } = compared;
  if (editor.document === document && document.getText() === text && editor.selection.isEqual(selection))
    return insert(editor, range, code);
  const reason = `${documentName(document.uri)} or the selection has changed since Compare, so nothing was inserted. Compare again, or click again to insert at the cursor.`;
  return { kind: 'refused', reason };
}

function isUsersOwn({ document }: vscode.TextEditor): boolean {
  return document.uri.scheme !== SNAPSHOT_SCHEME && document.uri.scheme !== 'output';
}

/** Compare covers the file that it compared, and Insert is the natural next click. */
async function leaveComparison(): Promise<vscode.TextEditor | undefined> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputTextDiff) || input.modified.toString() !== lastComparison?.shownAt)
    return undefined;
  const { document, text, selection } = lastComparison;
  if (document.isClosed) return undefined;
  return vscode.window.showTextDocument(document, document.getText() === text ? { selection } : {});
}

async function insert(editor: vscode.TextEditor, range: vscode.Range, code: string): Promise<CodeResult> {
  const { document, viewColumn } = editor;
  const where = documentName(document.uri);
  const refusal: CodeResult = { kind: 'refused', reason: `${where} cannot be edited. It may be read-only.` };
  if (vscode.workspace.fs.isWritableFileSystem(document.uri.scheme) === false) return refusal;
  const [before, replaced] = [document.getText(), document.getText(range)];
  const masks = (text: string): number => text.split(MASK).length;
  if (masks(code) > masks(replaced) && findSecrets(replaced).length > 0)
    return {
      kind: 'refused',
      reason: `The block would write the mask of a secret over the real value in ${where}.`,
    };
  if (!(await editor.edit((edit) => edit.replace(range, fitted(code, document, range))))) return refusal;
  const trace = traceChange(before, document.getText());
  // The focus moves to the editor so that Undo acts on it.
  await vscode.window.showTextDocument(document, { viewColumn });
  return { kind: 'applied', where, trace };
}

/** Code ends as the text that it replaces did, or as a line when it goes before one, so that no lines are joined. */
function fitted(code: string, document: vscode.TextDocument, range: vscode.Range): string {
  const line = document.lineAt(range.start.line);
  // Home puts the cursor after the indentation, and that is before the line too.
  if (
    range.isEmpty &&
    !line.isEmptyOrWhitespace &&
    range.start.character <= line.firstNonWhitespaceCharacterIndex
  ) {
    const margin = line.text.slice(0, range.start.character);
    const lines = `${code.replace(/\r?\n$/, '')}\n`;
    return lines.startsWith(margin)
      ? lines.slice(margin.length) + margin
      : lines.replace(/\n(?![\r\n])/g, `\n${margin}`);
  }
  const endsLine = range.isEmpty ? range.start.character === 0 : document.getText(range).endsWith('\n');
  if (range.isEmpty && !endsLine) return code;
  return code.replace(/\r?\n$/, '') + (endsLine ? '\n' : '');
}

async function compare(editor: vscode.TextEditor, code: string, snapshots: Snapshots): Promise<CodeResult> {
  const { document, selection } = editor;
  const name = posix.basename(document.uri.path);
  const text = document.getText();
  const range = selection.isEmpty
    ? new vscode.Range(document.positionAt(0), document.positionAt(text.length))
    : selection;
  const title = `${name}${selection.isEmpty ? '' : ' (selection)'} ↔ Cairn's code`;
  const sides = [document.getText(range), fitted(code, document, range)].map((content) => ({
    name,
    content,
  }));
  await snapshots.show(sides, ([left, right]) => {
    lastComparison = { document, text, selection, range, code, shownAt: right?.toString() };
    // Not a preview, which would take the place of the file's own tab if that is one.
    return vscode.commands.executeCommand('vscode.diff', left, right, title, { preview: false });
  });
  return { kind: 'shown' };
}

async function openUntitled(code: string, label: string): Promise<CodeResult> {
  const lower = label.trim().toLowerCase();
  const wanted = Object.entries(LANGUAGE_LABELS).find(([, labels]) => labels.includes(lower))?.[0] ?? lower;
  const language = (await vscode.languages.getLanguages()).includes(wanted) ? wanted : undefined;
  const document = await vscode.workspace.openTextDocument({ content: code, language });
  await vscode.window.showTextDocument(document, { preview: false });
  return { kind: 'applied', where: documentName(document.uri) };
}
