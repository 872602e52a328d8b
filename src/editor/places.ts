/** A folder's name in a test run: empty for the root of a workspace with one folder; with several, it begins with one's name. */
import * as vscode from 'vscode';

export function placeInWorkspace(uri: vscode.Uri): string {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(uri.fsPath));
  if (!folder) return uri.path;
  const steps = uri.path.slice(folder.uri.path.length).split('/').filter(Boolean);
  return (folders.length > 1 ? [folder.name, ...steps] : steps).join('/');
}

export function uriOfPlace(place = ''): vscode.Uri | undefined {
  if (place.startsWith('/')) return vscode.Uri.file(place);
  const folders = vscode.workspace.workspaceFolders ?? [];
  const steps = place.split('/').filter(Boolean);
  const name = folders.length > 1 ? steps.shift() : undefined;
  const folder = folders.find((each) => name === undefined || each.name === name);
  return folder && vscode.Uri.joinPath(folder.uri, ...steps);
}
