/** Connect, Disconnect, Select Model and Set Window, with their questions as the editor's dialogs. */
import * as vscode from 'vscode';
import type { Chat } from '../../chat/chat';
import { connect as runConnect } from '../../chat/models/connect';
import { sessionOwner } from '../../chat/session/own-model';
import * as serverCommands from '../../chat/models/server-commands';
import type { ConnectDialogs } from '../../chat/ports/connect-dialogs';
import type { Session } from '../../chat/session/session';
import { endpointOf, targetOf } from '../../core/endpoint';
import { inert, showError, showInfo, withCancellableProgress } from '../notifications';
import { askForModel, pickModel } from './model-dialogs';
import { askForKey, askForServer, askForWorkspaceId } from './server-dialogs';

type Needs = Pick<Chat, 'connections' | 'editor' | 'sessions'>;

const SMALLEST_WINDOW = 2000;

let newestCommand = new AbortController();

export async function connect(session: Session, needs: Needs): Promise<void> {
  const isSaved = await runConnect(
    needs.connections,
    sessionOwner(session, () => needs.sessions.all(), needs, true),
    openDialogs(),
  );
  // The walkthrough ticks its first step by this.
  if (isSaved) await vscode.commands.executeCommand('setContext', 'cairn.hasConnected', true);
}

export async function disconnect(
  { inputs }: Session,
  { connections, editor, sessions }: Needs,
): Promise<void> {
  await serverCommands.disconnect(
    connections,
    inputs.target.endpoint,
    endpointOf(editor.settings()),
    openDialogs(),
  );
  await Promise.all(sessions.all().map((each) => each.refreshModelAndProject()));
}

/** With `isDefault`, new conversations get the model too. */
export function selectModel(session: Session, needs: Needs, isDefault: boolean): Promise<void> {
  const owner = sessionOwner(session, () => needs.sessions.all(), needs, isDefault);
  return serverCommands.selectModel(
    needs.connections,
    owner,
    openDialogs(),
    targetOf(needs.editor.settings()),
  );
}

export async function setWindow({ inputs }: Session, { connections, sessions }: Needs): Promise<void> {
  await serverCommands.setWindow(connections, inputs.target, openDialogs());
  for (const each of sessions.all()) each.changed();
}

/** Cancels the wait of an earlier command, so that a slow check cannot undo a later choice. */
function openDialogs(): ConnectDialogs {
  newestCommand.abort();
  const { signal: superseded } = (newestCommand = new AbortController());
  return {
    askForServer,
    askForKey,
    askForWorkspaceId,
    askForModel,
    pickModel,
    askForWindow,
    showInfo,
    showError,
    waitFor: async (title, work) =>
      withCancellableProgress(title, async (cancelled) => {
        const signal = AbortSignal.any([cancelled, superseded]);
        const result = await work(signal);
        return signal.aborted ? undefined : result;
      }),
  };
}

async function askForWindow(model: string): Promise<number | undefined> {
  const parse = (text: string): number => Number(text.replace(/[\s,_]/g, ''));
  const typed = await vscode.window.showInputBox({
    title: 'Context window',
    prompt: inert(`How many tokens does ${model} take on this server?`),
    placeHolder: '32768',
    validateInput: (text) =>
      Number.isSafeInteger(parse(text)) && parse(text) >= SMALLEST_WINDOW
        ? undefined
        : `Enter a whole number from ${SMALLEST_WINDOW} up.`,
  });
  return typed ? parse(typed) : undefined;
}
