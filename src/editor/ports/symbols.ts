/** The language servers' symbols, for `@`. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { CodeSymbol } from '../../chat/ports/editor-files';

/** The list of files must not wait for a server that is still starting. */
const PATIENCE_MS = 150;
const LONG_PATIENCE_MS = 3000;

export async function findSymbols(query: string, { isPatient = false } = {}): Promise<CodeSymbol[]> {
  const found = await ask<vscode.SymbolInformation>(
    isPatient ? LONG_PATIENCE_MS : PATIENCE_MS,
    'vscode.executeWorkspaceSymbolProvider',
    query,
  );
  return found
    .filter(({ location }) => location.uri.scheme === 'file')
    .map(({ name, kind, location }) => ({
      name: name.replace(/\(\)$/, ''),
      kind: vscode.SymbolKind[kind].toLowerCase(),
      path: location.uri.fsPath,
      line: location.range.start.line + 1,
    }));
}

/** A workspace symbol often covers only its name. The document's outline has the whole of it. */
export async function extentOf({ name, path, line }: CodeSymbol): Promise<[number, number] | undefined> {
  const { uri } = await vscode.workspace.openTextDocument(vscode.Uri.file(path));
  const outline = await ask<vscode.DocumentSymbol>(
    LONG_PATIENCE_MS,
    'vscode.executeDocumentSymbolProvider',
    uri,
  );
  const withChildren = (symbol: vscode.DocumentSymbol): vscode.DocumentSymbol[] => [
    symbol,
    ...symbol.children.flatMap(withChildren),
  ];
  const extents = outline
    .flatMap(withChildren)
    .filter((symbol) => symbol.name.includes(name))
    .map(({ range }): [number, number] => [range.start.line + 1, range.end.line + 1]);
  return extents.findLast(([first, last]) => first <= line && line <= last);
}

async function ask<Item>(patienceMs: number, command: string, argument: unknown): Promise<Item[]> {
  const answer = vscode.commands
    .executeCommand<Item[] | undefined>(command, argument)
    .then(undefined, () => undefined);
  return (await Promise.race([answer, sleep(patienceMs, undefined)])) ?? [];
}
