/** The side panel's webview, and the messages that cross its border. */
import * as v from 'valibot';
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { View } from '../../chat/view/view';
import { intentSchema } from '../../protocol/intents';
import { VIEW_ID } from '../ids';

export class ChatView {
  readonly panel: View;
  private view: vscode.WebviewView | undefined;

  constructor(private readonly chat: Chat) {
    this.panel = new View(chat, (envelope) => void this.view?.webview.postMessage(envelope));
  }

  attach(view: vscode.WebviewView): void {
    this.view = view;
    this.panel.presenter.postAhead();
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

  receive(message: unknown): void {
    const { system, report } = this.chat.services;
    const intent = v.safeParse(intentSchema, message);
    if (intent.success) this.panel.handle(intent.output).catch(report);
    else system.log('A malformed message from the panel was ignored.');
  }
}
