/** Wires the adapters to the chat. No history is read, and no server is asked, until the panel or a command needs it. */
import { join } from 'node:path';
import * as vscode from 'vscode';
import { createChat } from './chat/chat';
import { Connections } from './chat/models/connections';
import { findHistoryFolder, type HistoryChoice, workspaceFolder } from './disk/history-folder';
import { followHistoryFolder } from './editor/commands/history-folder';
import { showWarning } from './editor/notifications';
import { Webviews } from './editor/views/webviews';
import { commandsFor } from './editor/commands/commands';
import type { Importing } from './editor/commands/import';
import { Sharing } from './editor/commands/share';
import { FOLLOW_INTERVAL_MS, followOtherTools } from './editor/watchers/chat-follower';
import { Configuration } from './editor/ports/configuration';
import { createDocuments } from './editor/ports/documents';
import { createShell } from './editor/ports/shell';
import { Terminals } from './editor/ports/terminals';
import { watchDocuments } from './editor/watchers/document-watcher';
import { createEditorFiles } from './editor/ports/editor-files';
import { createEditor } from './editor/ports/editor-port';
import { followEditor } from './editor/watchers/follow-editor';
import type { CommandName } from './editor/ids';
import { Snapshots } from './editor/views/snapshots';
import { createKeys, createSystem, workspaceIdentity } from './editor/ports/system-port';
import { JobWorker } from './jobs/job-worker';
import { loadServer } from './providers/load';
import { settleHistory, whyUnusable } from './storage/moving/settle-history';
import { createStore } from './storage/store';
import { createWorkspace } from './workspace/workspace';

const INDEXES_KEPT_MS = 300_000;

export interface Cairn {
  webviews: Webviews;
  /** A failure is shown to the user, and does not reject. Without a `place`, it acts on the view last used. */
  run(command: CommandName, args: unknown[], place?: 'side-bar'): Thenable<void>;
  dispose(): Promise<void>;
}

export async function wire(context: vscode.ExtensionContext): Promise<Cairn> {
  const { subscriptions, secrets } = context;
  const configuration = new Configuration();
  const workspace = workspaceIdentity();
  const historyChoice = (): HistoryChoice => ({
    setting: configuration.get()['history.folder'],
    remoteName: vscode.env.remoteName,
  });
  const history = await settleHistory({
    ...historyChoice(),
    workspace,
    editorStorage: context.globalStorageUri.fsPath,
  });
  const snapshots = new Snapshots();
  const terminals = new Terminals();
  const documents = createDocuments(snapshots, terminals, subscriptions);
  const connections = new Connections({
    keys: createKeys(secrets),
    state: context.globalState,
    createServer: (access) => loadServer(access, vscode),
    now: Date.now,
  });
  const workerFile = join(context.extensionPath, 'dist', 'worker.js');
  const historyWorker = new JobWorker(workerFile, INDEXES_KEPT_MS);
  const importWorker = new JobWorker(workerFile);
  const followWorker = new JobWorker(workerFile, 2 * FOLLOW_INTERVAL_MS);
  const ports = {
    store: createStore({
      root: history.root,
      notices: history.notices,
      workspace,
      memento: context.workspaceState,
      historyJob: historyWorker.job('history'),
    }),
    workspace: createWorkspace(createEditorFiles(terminals)),
    editor: createEditor(
      configuration,
      snapshots,
      { ...documents, ...createShell(terminals) },
      context.globalState,
    ),
    system: createSystem(subscriptions),
    connections,
  };
  const chat = createChat(ports, (envelope) => webviews.postToSideBar(envelope));
  const webviews = new Webviews(chat, context.extensionUri);
  const importingWith = (worker: JobWorker): Importing => ({
    importer: { findChatFiles: worker.job('findChatFiles'), readChatFile: worker.job('readChatFile') },
    userFolder: join(context.globalStorageUri.fsPath, '..', '..'),
  });
  const sharing = new Sharing(context, history.root, chat);
  sharing.start().catch(chat.report);
  const commands = commandsFor(
    chat,
    webviews,
    importingWith(importWorker),
    workspaceFolder(history.root, workspace.uri),
    { globalState: context.globalState, sharing },
  );
  const { views } = chat;
  subscriptions.push(
    historyWorker,
    importWorker,
    followOtherTools(chat, importingWith(followWorker), configuration),
    followWorker,
    sharing,
    configuration,
    snapshots,
    followEditor(chat, configuration, secrets),
  );
  subscriptions.push(terminals, watchDocuments(chat, terminals));
  history.moved.then((sentences) => sentences.forEach(showWarning), chat.report);
  subscriptions.push(
    followHistoryFolder(chat, history.markUsed, async () => {
      const { path } = await findHistoryFolder(historyChoice(), workspace.path);
      return path === history.root ? undefined : { path, problem: await whyUnusable(path) };
    }),
  );
  return {
    webviews,
    run: (command, args, place) =>
      commands[command](place ? views.sideBar : views.lastUsed, ...args).then(() => undefined, chat.report),
    dispose: () => chat.dispose().finally(history.markUsed),
  };
}
