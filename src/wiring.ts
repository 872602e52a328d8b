/** Wires the adapters to the chat. Nothing is read, and no server is asked, until the panel or a command needs it. */
import type * as vscode from 'vscode';
import { Chat } from './chat/chat';
import { Connection } from './chat/models/connection';
import { ChatView } from './editor/views/chat-view';
import { commandsFor } from './editor/commands/commands';
import { Configuration } from './editor/ports/configuration';
import { createEditorFiles } from './editor/ports/editor-files';
import { createEditor } from './editor/ports/editor-port';
import { followEditor } from './editor/watchers/follow-editor';
import type { CommandName } from './editor/ids';
import { Snapshots } from './editor/views/snapshots';
import { createKeys, createSystem, workspaceIdentity } from './editor/ports/system-port';
import { createStore } from './storage/store';
import { createWorkspace } from './workspace/workspace';

export interface Cairn {
  view: ChatView;
  /** A failure is shown to the user, and does not reject. */
  run(command: CommandName, args: unknown[]): Thenable<void>;
  dispose(): Promise<void>;
}

export function wire(context: vscode.ExtensionContext): Cairn {
  const { subscriptions, secrets } = context;
  const configuration = new Configuration();
  const snapshots = new Snapshots();
  const connection = new Connection({
    keys: createKeys(secrets),
    createServer: async (access) => (await import('./providers/anthropic/server')).createServer(access),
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
  const chat = new Chat(ports, connection);
  const view = new ChatView(chat);
  const commands = commandsFor(view);
  subscriptions.push(configuration, snapshots, followEditor(view.panel, configuration, secrets));
  return {
    view,
    run: (command, args) => commands[command](...args).then(() => undefined, chat.services.report),
    dispose: () => chat.dispose(),
  };
}
