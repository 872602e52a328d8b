/** The way back to the editor: Insert at cursor, Compare and New file, and opening a path at a line. */
import { posix } from 'node:path';
import * as vscode from 'vscode';
import { SNAPSHOT_SCHEME, type Snapshots } from '../views/snapshots';
import { currentTextEditor, documentName } from '../text-editors';

type CodeOutcome =
  { kind: 'applied'; where: string } | { kind: 'shown' } | { kind: 'refused'; reason: string };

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
): Promise<CodeOutcome> {
  if (how === 'new-file') return openUntitled(code, language);
  const editor = (await leaveComparison()) ?? currentTextEditor(isUsersOwn);
  if (!editor) return { kind: 'refused', reason: 'Open a file first, or use New file.' };
  return how === 'insert' ? insert(editor, code) : compare(editor, code, snapshots);
}

/** `line` counts from 1. Images and other files that are not text open in their own viewers. */
export async function openFile(absolutePath: string, line?: number): Promise<void> {
  const index = Math.max(0, (line ?? 1) - 1);
  const options = line === undefined ? {} : { selection: new vscode.Range(index, 0, index, 0) };
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(absolutePath), options);
}

function isUsersOwn({ document }: vscode.TextEditor): boolean {
  return document.uri.scheme !== SNAPSHOT_SCHEME && document.uri.scheme !== 'output';
}

/** Compare covers the file that it compared, and Insert is the natural next click. */
async function leaveComparison(): Promise<vscode.TextEditor | undefined> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputTextDiff) || input.modified.scheme !== SNAPSHOT_SCHEME)
    return undefined;
  const origin = comparedEditors.get(input.modified.path);
  if (!origin || origin.document.isClosed) return undefined;
  return vscode.window.showTextDocument(origin.document, { selection: origin.selection });
}

/** Only the latest comparison is kept, by the path of its right side. */
const comparedEditors = new Map<string, { document: vscode.TextDocument; selection: vscode.Selection }>();

async function insert(editor: vscode.TextEditor, code: string): Promise<CodeOutcome> {
  const { document, selection, viewColumn } = editor;
  const where = documentName(document.uri);
  const refusal: CodeOutcome = { kind: 'refused', reason: `${where} cannot be edited. It may be read-only.` };
  if (vscode.workspace.fs.isWritableFileSystem(document.uri.scheme) === false) return refusal;
  const text = endingLike(document.getText(selection), code);
  if (!(await editor.edit((edit) => edit.replace(selection, text)))) return refusal;
  // The focus moves to the editor so that Undo acts on it.
  await vscode.window.showTextDocument(document, { viewColumn });
  return { kind: 'applied', where };
}

/** Code that replaces text ends as that text did, so that no line is joined to the next or added. */
function endingLike(replaced: string, code: string): string {
  if (replaced === '') return code;
  return code.replace(/\r?\n$/, '') + (replaced.endsWith('\n') ? '\n' : '');
}

async function compare(editor: vscode.TextEditor, code: string, snapshots: Snapshots): Promise<CodeOutcome> {
  const { document, selection } = editor;
  const name = posix.basename(document.uri.path);
  const current = document.getText(selection.isEmpty ? undefined : selection);
  const title = `${name}${selection.isEmpty ? '' : ' (selection)'} ↔ Cairn's code`;
  const sides = [current, endingLike(current, code)].map((content) => ({ name, content }));
  await snapshots.show(sides, ([left, right]) => {
    comparedEditors.clear();
    if (right) comparedEditors.set(right.path, { document, selection });
    // Not a preview, which would take the place of the file's own tab if that is one.
    return vscode.commands.executeCommand('vscode.diff', left, right, title, { preview: false });
  });
  return { kind: 'shown' };
}

async function openUntitled(code: string, label: string): Promise<CodeOutcome> {
  const lower = label.trim().toLowerCase();
  const wanted = Object.entries(LANGUAGE_LABELS).find(([, labels]) => labels.includes(lower))?.[0] ?? lower;
  const language = (await vscode.languages.getLanguages()).includes(wanted) ? wanted : undefined;
  const document = await vscode.workspace.openTextDocument({ content: code, language });
  await vscode.window.showTextDocument(document, { preview: false });
  return { kind: 'applied', where: documentName(document.uri) };
}
