/** The language servers' symbols, for `@`. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { CodeSymbol } from '../../chat/ports/editor-files';

const OUTLINE_PATIENCE_MS = 3000;

/** An answer that came too late for its own key still serves the next ones. */
let latest: { query: string; found: vscode.SymbolInformation[] } | undefined;

export async function findSymbols(query: string, patienceMs: number): Promise<CodeSymbol[]> {
  const asked = ask<vscode.SymbolInformation>('vscode.executeWorkspaceSymbolProvider', query);
  void asked.then((found) => (latest = { query, found }));
  const inTime = await Promise.race([asked, sleep(patienceMs, undefined)]);
  const found = inTime ?? (latest && query.startsWith(latest.query) ? latest.found : []);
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
  const asked = ask<vscode.DocumentSymbol>('vscode.executeDocumentSymbolProvider', uri);
  const outline = await Promise.race([asked, sleep(OUTLINE_PATIENCE_MS, [])]);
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

async function ask<Item>(command: string, argument: unknown): Promise<Item[]> {
  return (
    (await vscode.commands
      .executeCommand<Item[] | undefined>(command, argument)
      .then(undefined, () => undefined)) ?? []
  );
}
