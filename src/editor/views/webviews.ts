/** The side bar's webview and the editor tabs, and the messages that cross their borders. */
import * as v from 'valibot';
import * as vscode from 'vscode';
import { intentsOf, type IntentNeeds } from '../../chat/view/intents/intents';
import type { View } from '../../chat/view/view';
import { excerpt } from '../../core/text';
import { pageMessageSchema } from '../../protocol/intents';
import type { Envelope } from '../../protocol/updates';
import { TAB_TYPE, VIEW_ID } from '../ids';
import { showPage } from './page';

const TAB_TITLE_LENGTH = 30;

export class Webviews {
  /** Takes a message from the side bar's page. */
  readonly receive: (message: unknown) => void;
  private sideBar: vscode.WebviewView | undefined;
  private focused: View | undefined;
  private badgeText = '';
  private readonly tabs = new Map<View, vscode.WebviewPanel>();

  constructor(
    private readonly needs: IntentNeeds & { report: (error: unknown) => void },
    private readonly extensionUri: vscode.Uri,
  ) {
    this.receive = this.receiverFor(needs.views.sideBar);
    needs.views.onChange(() => this.showTitlesAndBadge());
  }

  postToSideBar(envelope: Envelope): void {
    void this.sideBar?.webview.postMessage(envelope);
  }

  attachSideBar(webviewView: vscode.WebviewView): void {
    const view = this.needs.views.sideBar;
    this.sideBar = webviewView;
    view.presenter.postAhead();
    webviewView.onDidChangeVisibility(() => webviewView.visible || this.hide(view));
    webviewView.onDidDispose(() => {
      if (this.sideBar !== webviewView) return;
      this.sideBar = undefined;
      this.hide(view);
    });
  }

  openTab(conversation: string): void {
    const panel = vscode.window.createWebviewPanel(TAB_TYPE, 'Cairn', vscode.ViewColumn.Active);
    showPage(panel.webview, this.extensionUri, 'tab');
    this.needs.views.markUsed(this.attachTab(panel, conversation));
  }

  /** `state` is what the page saved before a reload. */
  restoreTab(panel: vscode.WebviewPanel, state: unknown): void {
    const saved = v.safeParse(v.object({ conversation: v.string() }), state);
    showPage(panel.webview, this.extensionUri, 'tab');
    this.attachTab(panel, saved.success ? saved.output.conversation : this.needs.system.newId());
  }

  /** Shows the view and puts the focus in it, on `target` if one is named. */
  async focus(view: View, target?: 'message' | 'find' | 'history'): Promise<void> {
    if (target) view.presenter.tell({ type: 'focus', target });
    this.needs.views.markUsed(view);
    const tab = this.tabs.get(view);
    if (tab) tab.reveal();
    else await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
  }

  /** Shows the view and leaves the focus where it is. */
  async reveal(view: View): Promise<void> {
    const tab = this.tabs.get(view);
    if (tab) tab.reveal(undefined, true);
    else if (this.sideBar) this.sideBar.show(true);
    else await vscode.commands.executeCommand(`${VIEW_ID}.focus`, { preserveFocus: true });
  }

  private attachTab(panel: vscode.WebviewPanel, conversation: string): View {
    const { views, report } = this.needs;
    const view = views.addTab(
      conversation,
      (envelope) => void this.tabs.get(view)?.webview.postMessage(envelope),
    );
    this.tabs.set(view, panel);
    panel.iconPath = vscode.Uri.joinPath(this.extensionUri, 'media', 'icon.png');
    panel.webview.onDidReceiveMessage(this.receiverFor(view));
    panel.onDidChangeViewState(() => panel.visible || this.hide(view));
    panel.onDidDispose(() => {
      this.tabs.delete(view);
      this.setFocused(view, false);
      views.removeTab(view).then(() => views.markRead(), report);
    });
    return view;
  }

  private hide(view: View): void {
    this.setFocused(view, false);
    view.presenter.hidden();
    this.needs.views.markRead();
  }

  /** For the keys that work in the chat alone. The editor's own `focusedView` does not follow a webview. */
  private setFocused(view: View, hasFocus: boolean): void {
    if (hasFocus === (this.focused === view)) return;
    this.focused = hasFocus ? view : undefined;
    void vscode.commands.executeCommand('setContext', 'cairn.chatFocus', hasFocus);
  }

  private receiverFor(view: View): (message: unknown) => void {
    const { system, report } = this.needs;
    const handle = intentsOf(view, this.needs);
    return (message) => {
      const parsed = v.safeParse(pageMessageSchema, message);
      if (!parsed.success) return system.log('A malformed message from the panel was ignored.');
      const { intent } = parsed.output;
      if (intent.type === 'focused') this.setFocused(view, intent.on);
      handle(parsed.output).catch(report);
    };
  }

  private showTitlesAndBadge(): void {
    for (const [{ session }, tab] of this.tabs) {
      const title = session ? excerpt(session.conversation.title, TAB_TITLE_LENGTH) || 'Cairn' : tab.title;
      if (tab.title !== title) tab.title = title;
    }
    const { unseen } = this.needs.views;
    const tooltip = (['asking', 'replying', 'unread'] as const)
      .map((activity) => `${unseen.filter((each) => each === activity).length} ${activity}`)
      .filter((text) => !text.startsWith('0 '))
      .join(', ');
    if (!this.sideBar || tooltip === this.badgeText) return;
    this.badgeText = tooltip;
    // Setting it to undefined does not take a badge away. A count of 0 does.
    this.sideBar.badge = { value: unseen.length, tooltip };
  }
}
