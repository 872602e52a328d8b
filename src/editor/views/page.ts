/** The panel's page and its policy. */
import { createHash, randomBytes } from 'node:crypto';
import * as vscode from 'vscode';

export function showPage(webview: vscode.Webview, extensionUri: vscode.Uri, place: 'side-bar' | 'tab'): void {
  const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'webview');
  const address = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Cairn</title>
    <link rel="stylesheet" href="${address('panel.css')}">
    <script type="module" nonce="${nonce}" src="${address('main.js')}"></script>
  </head>
  <body ${place === 'tab' ? 'class="in-tab"' : `data-memory-key="${memoryKey()}"`}><div id="root"></div></body>
</html>`;
}

/** A browser's tab keeps its session storage when it opens another folder. */
function memoryKey(): string {
  const { workspaceFile, workspaceFolders } = vscode.workspace;
  const address = (workspaceFile ?? workspaceFolders?.[0]?.uri)?.toString() ?? '';
  return `cairn-${createHash('sha256').update(address).digest('hex').slice(0, 16)}`;
}
