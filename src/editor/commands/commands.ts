/** The one table of commands, by their ids after `cairn.`. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import type { Attached } from '../../chat/ports/workspace';
import { trimNow } from '../../chat/session/context-actions';
import type { Session } from '../../chat/session/session';
import type { View } from '../../chat/view/view';
import { attach, restart, send, type SendNeeds, showContext } from '../../chat/view/view-actions';
import { asPrompt } from '../../core/export/copy-as-prompt';
import type { CommandName } from '../ids';
import { showInfo } from '../notifications';
import { chooseTools } from '../ports/editor-tools';
import type { Webviews } from '../views/webviews';
import { attachSelection, attachUris } from './attach';
import { clearHistory, undoClear } from './clear';
import { writeCommitMessage } from './commit-message';
import { connect, disconnect, selectModel, setWindow } from './connect';
import { chosenIn, exportHistory } from './export';
import { showHistory } from './history';
import { openHistoryFolder } from './history-folder';
import { importFromTools, importHistory, type Importing } from './import';
import { recoverHistory } from './recover';
import { remember, showNotes } from './notes';
import type { Sharing } from './share';
import { explainCode } from './why';

type Command = (view: View, ...args: unknown[]) => Thenable<unknown>;

export function commandsFor(
  chat: Chat,
  webviews: Webviews,
  importing: Importing,
  historyFolder: string,
  { globalState, sharing }: { globalState: vscode.Memento; sharing: Sharing },
): Record<CommandName, Command> {
  const { sessions, views, store, workspace, erasure } = chat;
  /** The session stays open for the command, even if the view moves on meanwhile. */
  const inSession =
    (work: (view: View, session: Session, args: unknown[]) => unknown): Command =>
    async (view, ...args) =>
      sessions.use((await view.current()).id, (session) => work(view, session, args));
  const attaching = (
    take: (maxBytes: number, args: unknown[]) => Attached[] | Promise<Attached[]>,
  ): Command =>
    inSession(async (view, session, args) => {
      await attach(view, session, (maxBytes) => take(maxBytes, args));
      await webviews.focus(view, 'message');
    });

  return {
    open: () => webviews.focus(views.sideBar, 'message'),
    openInTab: inSession((_, { id }) => webviews.openTab(id)),
    stop: inSession((_, { queue }) => queue.stop()),
    find: (view) => webviews.focus(view, 'find'),
    settings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:cairn.cairn-chat'),
    connect: inSession((_, session) => connect(session, chat)),
    disconnect: inSession((_, session) => disconnect(session, chat)),
    selectModel: inSession((view, session) => selectModel(session, chat, view === views.sideBar)),
    setWindow: inSession((_, session) => setWindow(session, chat)),
    tools: async () => {
      await chooseTools(globalState);
      for (const session of sessions.all()) session.changed();
    },

    new: async (view) => {
      await view.startNew();
      await webviews.focus(view, 'message');
    },
    restart: inSession((view, session) => Promise.all([restart(view, session), webviews.focus(view)])),
    milestone: inSession(async (view, session) => (await markMilestone(session)) && webviews.reveal(view)),
    context: inSession((view, session) => Promise.all([showContext(view, session), webviews.focus(view)])),
    trim: inSession((view, session) => Promise.all([trimNow(session), webviews.reveal(view)])),
    askOnce: inSession((view, session) => askOnce(view, session, webviews, chat)),

    remember: inSession((_, session) => remember(chat.notes, session)),
    notes: inSession((view, session) =>
      showNotes(chat.notes, session, store, (id, message) =>
        view.open(id, message).then(() => webviews.reveal(view)),
      ),
    ),
    why: (view) => explainCode(view, webviews, chat),

    history: (view) => showHistory(view, webviews, chat),
    browse: (view) => webviews.focus(view, 'history'),
    clear: inSession((_, { id }) => clearHistory(erasure, id)),
    undoClear: () => undoClear(erasure),
    export: inSession((_, { id }, [given]) =>
      exportHistory(store, chat.notes, id, chat.system.today(), chosenIn(given)),
    ),
    import: (view) => importHistory(view, webviews, importing, chat),
    importFromTools: (view) => importFromTools(view, webviews, importing, chat),
    recover: (view) => recoverHistory(view, webviews, chat),
    historyFolder: () => openHistoryFolder(historyFolder),
    share: () => sharing.share(),
    copyAsPrompt: inSession(async (_, { conversation, composer }) => {
      const prompt = asPrompt(conversation, composer.text);
      if (!prompt) return showInfo('There is nothing to copy yet.');
      await vscode.env.clipboard.writeText(prompt);
      vscode.window.setStatusBarMessage('Cairn: copied as a prompt', 3000);
    }),

    commitMessage: inSession((_, session, [clicked]) => writeCommitMessage(session, workspace, clicked)),
    addTerminal: attaching(async (maxBytes) => [await workspace.attachTerminal('command', maxBytes)]),
    // Only a `when` clause can tell whether the terminal has a selection.
    addTerminalSelection: attaching(async (maxBytes) => [
      await workspace.attachTerminal('selection', maxBytes),
    ]),
    addSelection: attaching((maxBytes) => [attachSelection(maxBytes)]),
    // The explorer's menu passes the file that was clicked, and then all that are selected.
    addFile: attaching((maxBytes, [clicked, selected]) => {
      const uris = [Array.isArray(selected) && selected.length > 0 ? selected : clicked]
        .flat()
        .filter((uri) => uri instanceof vscode.Uri);
      return attachUris(workspace, uris.length > 0 ? uris : undefined, maxBytes);
    }),
  };
}

/** False if the user cancels. */
async function markMilestone({ adviser }: Session): Promise<boolean> {
  const name = await vscode.window.showInputBox({
    title: 'Mark Milestone',
    prompt: 'What is done? The name is optional.',
  });
  if (name !== undefined) await adviser.markMilestone(name);
  return name !== undefined;
}

async function askOnce(view: View, session: Session, webviews: Webviews, needs: SendNeeds): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: 'Ask Without History',
    prompt: 'This question is sent alone, and does not join the context.',
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return;
  await webviews.reveal(view);
  const isTaken = await send(view, session, { text, alone: true, withDraft: false, state: 'waiting' }, needs);
  if (!isTaken) view.presenter.tell({ type: 'restore-text', text });
}
