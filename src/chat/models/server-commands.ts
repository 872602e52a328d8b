/** Select Model, Set Window and Disconnect, for the server in force. Each checks its effect before it speaks. */
import type { Failure } from '../../core/failure';
import { isLoopback } from '../../core/server-address';
import type { Connection } from './connection';
import { describeFailure } from './failure-wording';
import type { ConnectDialogs } from '../ports/connect-dialogs';
import { changeSettings, messageOf, type SettingsAccess } from './change-settings';
import { connect } from './connect';

/** How a server says that it has no list of models, though it may take messages. */
const NO_LIST: Failure['kind'][] = ['not-found', 'not-messages-api', 'permission', 'invalid'];

export async function selectModel(
  connection: Connection,
  editor: SettingsAccess,
  dialogs: ConnectDialogs,
  /** Whose model is chosen. */
  owner: SettingsAccess = editor,
): Promise<void> {
  const { baseUrl, model: current } = owner.settings();
  const server = await connection.server();
  if (!server) return connect(connection, editor, dialogs);
  const listing = await dialogs.waitFor('Asking for the models', (signal) => server.listModels(signal));
  if (!listing) return;
  if (!listing.ok) {
    const { kind, intercepted, needsWorkspace } = listing.failure;
    if (!NO_LIST.includes(kind) || intercepted || needsWorkspace)
      return dialogs.showError(`The models could not be listed. ${describeFailure(listing.failure)}`);
  }
  const model = await dialogs.askForModel(listing.ok ? listing.value : [], current);
  if (!model) return;
  const problem =
    editor.settings().baseUrl === baseUrl
      ? await changeSettings(owner, { model })
      : 'The server has changed since it listed its models. Run Select Model again.';
  if (problem) dialogs.showError(`The model was not changed. ${problem}`);
}

export async function setWindow(editor: SettingsAccess, dialogs: ConnectDialogs): Promise<void> {
  const window = await dialogs.askForWindow(editor.settings().model);
  if (window === undefined) return;
  const problem = await changeSettings(editor, { 'context.window': window });
  if (problem) dialogs.showError(`The context window was not changed. ${problem}`);
}

export async function disconnect(
  connection: Connection,
  baseUrl: string,
  dialogs: ConnectDialogs,
): Promise<void> {
  const { host } = new URL(baseUrl);
  try {
    const earlier = await connection.savedAccess(baseUrl);
    await connection.forgetAccess(baseUrl);
    if (await connection.savedAccess(baseUrl)) throw new Error('It is still there.');
    const done = earlier?.key ? `Cairn has forgotten the key for ${host}.` : `Cairn had no key for ${host}.`;
    const caveat = isLoopback(baseUrl)
      ? ' Messages still go to this local server until you connect to another.'
      : '';
    dialogs.showInfo(done + caveat);
  } catch (error) {
    dialogs.showError(
      `The key for ${host} could not be removed from the editor's secret storage. ${messageOf(error)}`,
    );
  }
}
