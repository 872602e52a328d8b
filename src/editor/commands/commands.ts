/** The one table of commands, by their ids after `cairn.`. */
import * as vscode from 'vscode';
import { trimNow } from '../../chat/session/context-actions';
import { asPrompt } from '../../core/export/copy-as-prompt';
import type { ChatView } from '../views/chat-view';
import { attachSelection, attachUris } from './attach';
import type { CommandName } from '../ids';
import { showInfo } from '../notifications';
import { clearHistory, undoClear } from './clear';
import { connect, disconnect, selectModel, setWindow } from './connect';
import { exportHistory } from './export';
import { showHistory } from './history';
import { importHistory, recoverHistory } from './import';

type Command = (...args: unknown[]) => Thenable<unknown>;

export function commandsFor(view: ChatView): Record<CommandName, Command> {
  const { panel } = view;
  const { chat } = panel;
  const thenFocus = async (work: Promise<unknown>): Promise<void> => {
    await work;
    await view.focus('message');
  };
  return {
    open: () => view.focus('message'),
    find: () => view.focus('find'),
    settings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:cairn.cairn-chat'),
    connect: () => connect(chat),
    disconnect: () => disconnect(chat),
    selectModel: () => selectModel(chat),
    setWindow: () => setWindow(chat),

    new: () => thenFocus(chat.newConversation()),
    restart: () => Promise.all([panel.restart(), view.focus()]),
    milestone: () => markMilestone(view),
    context: () => Promise.all([panel.showContext(), view.focus()]),
    trim: () => Promise.all([chat.exclusively((session) => trimNow(session, chat.services)), view.reveal()]),
    askOnce: () => askOnce(view),

    history: () => showHistory(view),
    clear: () => clearHistory(panel),
    undoClear: () => undoClear(panel),
    export: () => exportHistory(chat),
    import: () => importHistory(chat, view),
    recover: () => recoverHistory(chat, view),
    copyAsPrompt: async () => {
      const prompt = await chat.exclusively(({ conversation, composer }) =>
        asPrompt(conversation, composer.text),
      );
      if (!prompt) return showInfo('There is nothing to copy yet.');
      await vscode.env.clipboard.writeText(prompt);
      vscode.window.setStatusBarMessage('Cairn: copied as a prompt', 3000);
    },

    addSelection: () => thenFocus(panel.attach((maxBytes) => [attachSelection(maxBytes)])),
    // The explorer's menu passes the file that was clicked, and then all that are selected.
    addFile: (clicked, selected) => {
      const uris = [Array.isArray(selected) && selected.length > 0 ? selected : clicked]
        .flat()
        .filter((uri) => uri instanceof vscode.Uri);
      return thenFocus(
        panel.attach((maxBytes) =>
          attachUris(chat.services.workspace, uris.length > 0 ? uris : undefined, maxBytes),
        ),
      );
    },
  };
}

async function markMilestone(view: ChatView): Promise<void> {
  const name = await vscode.window.showInputBox({
    title: 'Mark Milestone',
    prompt: 'What is done? The name is optional.',
  });
  if (name === undefined) return;
  await view.panel.chat.exclusively(({ adviser }) => adviser.markMilestone(name));
  await view.reveal();
}

async function askOnce(view: ChatView): Promise<void> {
  const text = await vscode.window.showInputBox({
    title: 'Ask Without History',
    prompt: 'This question is sent alone, and does not join the context.',
    ignoreFocusOut: true,
  });
  if (!text?.trim()) return;
  await view.reveal();
  const isTaken = await view.panel.send(text, { alone: true, withDraft: false });
  if (!isTaken) view.panel.presenter.tell({ type: 'restore-text', text });
}
