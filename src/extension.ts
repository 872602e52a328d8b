/** What the editor loads first. It starts the panel's page, and Cairn proper loads while that does. */
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { COMMAND_NAMES, IS_SHARED, SIDE_BAR_COMMANDS, TAB_TYPE, VIEW_ID } from './editor/ids';
import { showPage } from './editor/views/page';
import { closeRestoredSnapshots } from './editor/views/snapshot-tabs';
import type { Cairn } from './wiring';

/** Loading blocks the extension host, so the page gets this long to leave it. */
const PAGE_HEAD_START_MS = 10;
const BACKGROUND_START_MS = 2000;

let started: Promise<Cairn> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const start = (): Promise<Cairn> => (started ??= import('./wiring').then(({ wire }) => wire(context)));

  async function resolveWebviewView(view: vscode.WebviewView): Promise<void> {
    showPage(view.webview, context.extensionUri, 'side-bar');
    const attached = sleep(PAGE_HEAD_START_MS)
      .then(start)
      .then((cairn) => {
        cairn.webviews.attachSideBar(view);
        return cairn.webviews;
      });
    view.webview.onDidReceiveMessage(async (message) => (await attached).receive(message));
    await attached;
  }

  // These two work with the panel closed. If it is opening, it goes first.
  const startIfNeeded = (): void => {
    const follows = vscode.workspace.getConfiguration('cairn').inspect('import.follow')?.globalValue;
    if (follows || context.workspaceState.get(IS_SHARED)) void sleep(BACKGROUND_START_MS).then(start);
  };
  startIfNeeded();
  closeRestoredSnapshots();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('cairn.import.follow') && startIfNeeded(),
    ),
    vscode.window.registerWebviewViewProvider(VIEW_ID, { resolveWebviewView }),
    vscode.window.registerWebviewPanelSerializer(TAB_TYPE, {
      deserializeWebviewPanel: async (panel, state) => (await start()).webviews.restoreTab(panel, state),
    }),
    ...SIDE_BAR_COMMANDS.map((name) =>
      vscode.commands.registerCommand(`cairn.sideBar.${name}`, async () =>
        (await start()).run(name, [], 'side-bar'),
      ),
    ),
    ...COMMAND_NAMES.map((name) =>
      vscode.commands.registerCommand(`cairn.${name}`, async (...args: unknown[]) => {
        // A new page puts the focus in its box by itself.
        if (name === 'open' && !started) await vscode.commands.executeCommand(`${VIEW_ID}.focus`);
        else await (await start()).run(name, args);
      }),
    ),
  );
}

export async function deactivate(): Promise<void> {
  await (await started)?.dispose();
}
