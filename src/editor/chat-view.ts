/** The side panel's webview: its page, its policy, and the messages that cross its border. */
import { randomBytes } from 'node:crypto';
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Chat } from '../chat/chat';
import { Panel } from '../chat/panel/panel';
import { intentSchema } from '../protocol/intents';

export const VIEW_ID = 'cairn.chat';

export class ChatView implements vscode.WebviewViewProvider {
  readonly panel: Panel;
  private view: vscode.WebviewView | undefined;

  constructor(
    private readonly chat: Chat,
    private readonly extensionUri: vscode.Uri,
  ) {
    this.panel = new Panel(chat, (envelope) => void this.view?.webview.postMessage(envelope));
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    const { webview } = view;
    const assets = vscode.Uri.joinPath(this.extensionUri, 'dist', 'webview');
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [assets] };
    webview.html = pageFor(webview, assets);
    webview.onDidReceiveMessage((message) => this.receive(message));
    view.onDidChangeVisibility(() => view.visible || this.panel.presenter.hidden());
    view.onDidDispose(() => {
      if (this.view !== view) return;
      this.view = undefined;
      this.panel.presenter.hidden();
    });
  }

  /** Shows the view and puts the focus in it, on `target` if one is named. */
  async focus(target?: 'message' | 'find'): Promise<void> {
    if (target) this.panel.presenter.tell({ type: 'focus', target });
    await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  /** Shows the view and leaves the focus where it is. */
  async reveal(): Promise<void> {
    if (this.view) this.view.show(true);
    else await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  private receive(message: unknown): void {
    const { system, report } = this.chat.services;
    const intent = v.safeParse(intentSchema, message);
    if (intent.success) this.panel.handle(intent.output).catch(report);
    else system.log('A malformed message from the panel was ignored.');
  }
}

function pageFor(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (file: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(assets, file)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Cairn</title>
    <link rel="stylesheet" href="${address('panel.css')}">
    <script type="module" nonce="${nonce}" src="${address('main.js')}"></script>
  </head>
  <body><div id="root"></div></body>
</html>`;
}
