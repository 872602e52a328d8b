/** Wires the adapters to the chat. Nothing is read, and no server is asked, until the panel or a command needs it. */
import * as vscode from 'vscode';
import { Chat } from './chat/chat';
import { Connection } from './chat/connection';
import { ChatView, VIEW_ID } from './editor/chat-view';
import { registerCommands } from './editor/commands/commands';
import { Configuration } from './editor/configuration';
import { createEditorFiles } from './editor/editor-files';
import { createEditor } from './editor/editor-port';
import { followEditor } from './editor/follow-editor';
import { Snapshots } from './editor/snapshots';
import { createKeys, createSystem, workspaceIdentity } from './editor/system-port';
import { createStore } from './storage/store';
import { createWorkspace } from './workspace/workspace';

let chat: Chat | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const { subscriptions, secrets } = context;
  const configuration = new Configuration();
  const snapshots = new Snapshots();
  const connection = new Connection({
    keys: createKeys(secrets),
    createServer: async (access) => (await import('./claude/server')).createServer(access),
    settings: () => configuration.get(),
  });
  const ports = {
    store: createStore({
      root: context.globalStorageUri.fsPath,
      workspace: workspaceIdentity(),
      memento: context.workspaceState,
    }),
    workspace: createWorkspace(createEditorFiles()),
    editor: createEditor(configuration, snapshots, context.globalState),
    system: createSystem(subscriptions),
  };
  chat = new Chat(ports, connection);
  const view = new ChatView(chat, context.extensionUri);
  subscriptions.push(
    configuration,
    snapshots,
    vscode.window.registerWebviewViewProvider(VIEW_ID, view),
    ...registerCommands(view),
    followEditor(view.panel, configuration, secrets),
  );
}

export async function deactivate(): Promise<void> {
  await chat?.dispose();
}
