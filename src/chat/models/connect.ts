/** Connect: nothing is saved until the address, the key and the model have answered a message together. */
import type { Failure } from '../../core/failure';
import { isLoopback } from '../../core/server-address';
import type { Connection } from './connection';
import { causeAndDetail, describeFailure } from './failure-wording';
import type { ConnectDialogs } from '../ports/connect-dialogs';
import type { ServerAccess } from '../ports/model-server';
import { changeSettings, messageOf, type SettingsAccess } from './change-settings';
import { checkServer, isAboutAccess, isAboutModel, sendTestMessage } from './check-server';

interface Choice {
  access: ServerAccess;
  model: string;
}

export async function connect(
  connection: Connection,
  editor: SettingsAccess,
  dialogs: ConnectDialogs,
): Promise<void> {
  const baseUrl = await dialogs.askForServer(editor.settings().baseUrl);
  if (!baseUrl) return;
  // A local server is asked for a key only if it turns out to want one.
  const key = isLoopback(baseUrl) ? '' : await dialogs.askForKey(baseUrl);
  if (key === undefined) return;

  const choice = await findWorkingChoice(connection, dialogs, { baseUrl, key }, editor.settings().model);
  if (!choice) return;
  const problem = await save(connection, editor, choice);
  if (problem) dialogs.showError(`Not connected. ${problem}`);
  else dialogs.showInfo(`Connected to ${new URL(baseUrl).host}.`);
}

/**
 * Asks for whatever the server turns out to want. The current model is tried first even if it is not listed:
 * the refusal is free, makes no local server load a model, and still shows a wrong key or a missing route.
 */
async function findWorkingChoice(
  connection: Connection,
  dialogs: ConnectDialogs,
  firstAccess: ServerAccess,
  currentModel: string,
): Promise<Choice | undefined> {
  const title = `Checking ${new URL(firstAccess.baseUrl).host}`;
  let access: ServerAccess | undefined = firstAccess;
  let model = currentModel;
  let isChosen = false;

  while (access) {
    const server = await connection.trial(access);
    const check = await dialogs.waitFor(title, (signal) => checkServer(server, model, signal));
    if (!check) return undefined;
    const { models } = check;
    let { failure } = check;

    const needsAnotherModel = (): boolean => {
      const isUnlisted = !isChosen && !models.some(({ id }) => id === model);
      if (!failure) return isUnlisted;
      return (
        isAboutModel(failure, model) || (isUnlisted && models.length > 0 && mayComeFromUnknownModel(failure))
      );
    };
    while (needsAnotherModel()) {
      const wasOffered = isChosen || models.some(({ id }) => id === model);
      const problem = failure && wasOffered ? causeAndDetail(failure) : undefined;
      const chosen = await dialogs.askForModel(models, model, problem);
      if (!chosen) return undefined;
      model = chosen;
      isChosen = true;
      const test = await dialogs.waitFor(title, async (signal) => ({
        failure: await sendTestMessage(server, chosen, signal),
      }));
      if (!test) return undefined;
      failure = test.failure;
    }
    if (!failure) return { access, model };
    access = await mendAccess(dialogs, access, failure);
  }
  return undefined;
}

function mayComeFromUnknownModel(failure: Failure): boolean {
  return !isAboutAccess(failure) && ['invalid', 'permission', 'server', 'overloaded'].includes(failure.kind);
}

/** Asks for the key or the workspace that `failure` points to. Any other failure is shown, and ends Connect. */
async function mendAccess(
  dialogs: ConnectDialogs,
  access: ServerAccess,
  failure: Failure,
): Promise<ServerAccess | undefined> {
  const { baseUrl } = access;
  if (failure.needsWorkspace) {
    const workspaceId = await dialogs.askForWorkspaceId(causeAndDetail(failure));
    return workspaceId ? { ...access, workspaceId } : undefined;
  }
  // A proxy that checks keys answers 401 with a page of its own.
  if (failure.kind === 'auth' || (failure.kind === 'permission' && !failure.intercepted)) {
    const key = await dialogs.askForKey(baseUrl, causeAndDetail(failure));
    return key === undefined ? undefined : { baseUrl, key };
  }
  dialogs.showError(`Not connected. ${describeFailure(failure)}`);
  return undefined;
}

/** Saves all of the choice or none of it. Gives the reason if it is none. */
async function save(
  connection: Connection,
  editor: SettingsAccess,
  { access, model }: Choice,
): Promise<string | undefined> {
  const { baseUrl } = access;
  const earlier = await connection.savedAccess(baseUrl).catch(() => undefined);
  try {
    await connection.saveAccess(access);
  } catch (error) {
    const needsNoKeyring = isLoopback(baseUrl) && !access.key && !access.workspaceId && !earlier?.key;
    if (!needsNoKeyring) return `The editor's secret storage could not keep the key: ${messageOf(error)}`;
  }
  const problem = await changeSettings(editor, { baseUrl, model });
  if (problem) {
    // The settings' problem is the one to report, also if the keyring fails too.
    await (earlier ? connection.saveAccess(earlier) : connection.forgetAccess(baseUrl)).catch(
      () => undefined,
    );
  }
  return problem;
}
