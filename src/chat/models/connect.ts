/** Connect: nothing is saved until the address, the key and the model have answered a message together. */
import { type Endpoint, isCloud, serverName } from '../../core/endpoint';
import type { Failure } from '../../core/failure';
import type { ModelInfo } from '../../core/model/api';
import { isLoopback } from '../../core/server-address';
import type { ConnectDialogs } from '../ports/connect-dialogs';
import type { ServerAccess } from '../ports/model-server';
import { messageOf } from './change-settings';
import { checkServer, isAboutAccess, isAboutModel, sendTestMessage } from './check-server';
import { type Connections, worksWithoutKey } from './connections';
import { causeAndDetail, describeFailure } from './failure-wording';
import type { ModelOwner } from './model-owner';

interface ServerChoice {
  access: ServerAccess;
  model: string;
}

const EDITOR: Endpoint = { provider: 'vscode', baseUrl: '' };
/** The editor starts other extensions to list their models, and Connect does not wait long for those. */
const EDITOR_PATIENCE_MS = 3000;

/** Gives whether a connection was saved. */
export async function connect(
  connections: Connections,
  owner: ModelOwner,
  dialogs: ConnectDialogs,
): Promise<boolean> {
  const current = owner.current();
  const editorModel = await findEditorModel(connections);
  const endpoint = await dialogs.askForServer(current.endpoint, editorModel);
  if (!endpoint) return false;
  const choice =
    endpoint.provider === 'vscode' && editorModel
      ? await findWorkingChoice(connections, dialogs, EDITOR, editorModel.id)
      : await signIn(connections, dialogs, endpoint, current.model);
  if (!choice) return false;
  const problem = await connections.changing(() => save(connections, owner, choice));
  if (problem) dialogs.showError(`Not connected. ${problem}`);
  else dialogs.showInfo(`Connected to ${serverName(choice.access)}.`);
  return !problem;
}

/** The one that the user last chose, else the first that can call tools. */
async function findEditorModel(connections: Connections): Promise<ModelInfo | undefined> {
  const listing = await (await connections.trial(EDITOR)).listModels(AbortSignal.timeout(EDITOR_PATIENCE_MS));
  const models = listing.ok ? listing.value : [];
  const last = connections.remembered.connections().find(({ endpoint }) => endpoint.provider === 'vscode');
  return (
    models.find(({ id }) => id === last?.model) ?? models.find(({ tools }) => tools !== false) ?? models[0]
  );
}

async function signIn(
  connections: Connections,
  dialogs: ConnectDialogs,
  endpoint: Endpoint,
  model: string,
): Promise<ServerChoice | undefined> {
  // These are asked for a key only if they turn out to want one.
  const triesWithout = isCloud(endpoint.provider) ? !!endpoint.profile : isLoopback(endpoint.baseUrl);
  const saved = await connections.savedAccess(endpoint).catch(() => undefined);
  if (saved?.key && !endpoint.profile) return findWorkingChoice(connections, dialogs, saved, model);
  const key = triesWithout ? '' : await dialogs.askForKey(endpoint);
  return key === undefined ? undefined : findWorkingChoice(connections, dialogs, { ...endpoint, key }, model);
}

/**
 * Asks for whatever the server turns out to want. The current model is tried first even if it is not listed:
 * the refusal is free, makes no local server load a model, and still shows a wrong key or a missing route.
 */
async function findWorkingChoice(
  connections: Connections,
  dialogs: ConnectDialogs,
  firstAccess: ServerAccess,
  currentModel: string,
): Promise<ServerChoice | undefined> {
  const title = `Checking ${serverName(firstAccess)}`;
  let access: ServerAccess | undefined = firstAccess;
  let model = currentModel;
  let isChosen = false;

  while (access) {
    if (isCloud(access.provider) && !access.key && !worksWithoutKey(access)) {
      dialogs.showError(
        `Not connected. ${serverName(access)} is not the cloud's own address, so it needs a key.`,
      );
      return undefined;
    }
    const server = await connections.trial(access);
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
      const chosen = await dialogs.askForModel({ endpoint: access, models }, model, problem);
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
  const { baseUrl, provider } = access;
  // People give the address that their server printed, which lacks this.
  if (provider === 'openai' && failure.kind === 'not-messages-api' && !baseUrl.endsWith('/v1'))
    return { ...access, baseUrl: `${baseUrl}/v1` };
  // Azure's portal shows only the resource's origin.
  if (
    provider === 'openai' &&
    failure.kind === 'not-messages-api' &&
    /resource not found/i.test(failure.detail) &&
    new URL(baseUrl).pathname === '/v1'
  )
    return { ...access, baseUrl: new URL('/openai/v1', baseUrl).href };
  if (failure.needsWorkspace) {
    const workspaceId = await dialogs.askForWorkspaceId(causeAndDetail(failure));
    return workspaceId ? { ...access, workspaceId } : undefined;
  }
  // A proxy that checks keys answers 401 with a page of its own.
  if (
    provider !== 'vscode' &&
    !access.profile &&
    (failure.kind === 'auth' || (failure.kind === 'permission' && !failure.intercepted))
  ) {
    const key = await dialogs.askForKey(access, causeAndDetail(failure));
    return key === undefined ? undefined : { ...access, key, workspaceId: undefined };
  }
  dialogs.showError(`Not connected. ${describeFailure(failure)}`);
  return undefined;
}

/** Saves all of the choice or none of it. Gives the reason if it is none. */
async function save(
  connections: Connections,
  owner: ModelOwner,
  { access, model }: ServerChoice,
): Promise<string | undefined> {
  const { key, workspaceId, ...endpoint } = access;
  const earlier = await connections.savedAccess(endpoint).catch(() => undefined);
  try {
    await connections.saveAccess(access);
  } catch (error) {
    const needsNoKeyring = worksWithoutKey(endpoint) && !key && !workspaceId && !earlier?.key;
    if (!needsNoKeyring) return `The editor's secret storage could not keep the key: ${messageOf(error)}`;
  }
  const problem = await owner.choose({ endpoint, model });
  if (problem) {
    // The settings' problem is the one to report, also if the keyring fails too.
    await (earlier ? connections.saveAccess(earlier) : connections.forgetAccess(endpoint)).catch(
      () => undefined,
    );
  }
  return problem;
}
