/** Gives a webview the panel's page. */
import { createHash, randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import { pageHtml } from './first-page';

export function showPage(webview: vscode.Webview, extensionUri: vscode.Uri, place: 'side-bar' | 'tab'): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = pageHtml({
    nonce: randomBytes(16).toString('base64'),
    styleSource: webview.cspSource,
    styleAddress: address('panel.css'),
    scriptAddress: address('main.js'),
    bodyAttributes: place === 'tab' ? 'class="in-tab"' : `data-memory-key="${memoryKey()}"`,
  });
}

/** A browser's tab keeps its session storage when it opens another folder. */
function memoryKey(): string {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const address = (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString() ?? '';
  return `cairn-${createHash('sha256').update(address).digest('hex').slice(0, 16)}`;
}
