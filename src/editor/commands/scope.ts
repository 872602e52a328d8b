/** The first step of Clear History and of Export History. */
import * as vscode from 'vscode';

const SCOPES = [
  { label: 'This conversation', scope: 'current' },
  { label: 'All conversations in this workspace', scope: 'all' },
] as const;

export async function pickScope(title: string): Promise<'current' | 'all' | undefined> {
  return (await vscode.window.showQuickPick(SCOPES, { title }))?.scope;
}
