/** Select Model, Set Window and Disconnect. Each checks its effect before it speaks. */
import { type Endpoint, serverId, serverName, type Target, UNKNOWN_SERVER } from '../../core/endpoint';
import type { Failure } from '../../core/failure';
import type { ConnectDialogs, ServerModels } from '../ports/connect-dialogs';
import { messageOf } from './change-settings';
import { connect } from './connect';
import { type Connections, worksWithoutKey } from './connections';
import { causeOf, describeFailure } from './failure-wording';
import type { ModelOwner } from './model-owner';

/** How a server says that it has no list of models, though it may take messages. */
const NO_LIST: Failure['kind'][] = ['not-found', 'not-messages-api', 'permission', 'invalid'];
/** One server that hangs does not keep the user from the others for long. */
const PATIENCE_AMONG_SEVERAL_MS = 3000;

interface ModelListing extends ServerModels {
  failure?: Failure;
}

/** Offers the models of every remembered connection, and of the one that the settings name. */
export async function selectModel(
  connections: Connections,
  owner: ModelOwner,
  dialogs: ConnectDialogs,
  byDefault: Target,
): Promise<void> {
  const current = owner.current();
  const known = [current, byDefault, ...connections.remembered.connections()].filter(
    (each, index, all) =>
      index === all.findIndex(({ endpoint }) => serverId(endpoint) === serverId(each.endpoint)),
  );
  const listings = await dialogs.waitFor('Asking for the models', async (cancelled) => {
    const signal =
      known.length > 1
        ? AbortSignal.any([cancelled, AbortSignal.timeout(PATIENCE_AMONG_SEVERAL_MS)])
        : cancelled;
    return (await Promise.all(known.map((each) => list(connections, each, signal)))).flat();
  });
  if (!listings) return;
  const [first] = listings;
  if (!first) return void (await connect(connections, owner, dialogs));
  if (first.failure && listings.length === 1)
    return dialogs.showError(`The models could not be listed. ${describeFailure(first.failure)}`);

  const chosen = await dialogs.pickModel(listings, current);
  if (!chosen) return;
  const problem =
    serverId(owner.current().endpoint) === serverId(current.endpoint)
      ? await owner.choose(chosen)
      : 'The server has changed since it listed its models. Run Select Model again.';
  if (problem) dialogs.showError(`The model was not changed. ${problem}`);
}

/** Nothing for a server whose key is gone. */
async function list(
  connections: Connections,
  { endpoint, model }: Target,
  signal: AbortSignal,
): Promise<ModelListing[]> {
  const answer = await (await connections.server(endpoint))?.listModels(signal);
  if (!answer) return [];
  if (answer.ok) return [{ endpoint, models: answer.value, lastModel: model }];
  const { failure } = answer;
  const hasNoList = NO_LIST.includes(failure.kind) && !failure.intercepted && !failure.needsWorkspace;
  return [
    { endpoint, models: [], lastModel: model, ...(!hasNoList && { failure, problem: causeOf(failure) }) },
  ];
}

export async function setWindow(
  connections: Connections,
  target: Target,
  dialogs: ConnectDialogs,
): Promise<void> {
  const window = await dialogs.askForWindow(target.model);
  if (window === undefined) return;
  await connections.remembered.setWindow(target, window);
  const stated = connections.descriptionOf(target)?.window ?? Infinity;
  if (stated < window)
    dialogs.showInfo(`The server gives ${target.model} only ${stated} tokens, so Cairn keeps to that.`);
}

export async function disconnect(
  connections: Connections,
  endpoint: Endpoint,
  byDefault: Endpoint,
  dialogs: ConnectDialogs,
): Promise<void> {
  if (endpoint === UNKNOWN_SERVER) return dialogs.showInfo("This conversation's server is not connected.");
  const name = serverName(endpoint);
  try {
    const earlier = await connections.savedAccess(endpoint);
    await connections.forgetAccess(endpoint);
    if (await connections.savedAccess(endpoint)) throw new Error('It is still there.');
    await connections.remembered.forget(endpoint);
    const done = earlier?.key ? `Cairn has forgotten the key for ${name}.` : `Cairn had no key for ${name}.`;
    if (serverId(endpoint) !== serverId(byDefault))
      dialogs.showInfo(
        `${done} Its conversations wait until you connect again or select another model in them.`,
      );
    else
      dialogs.showInfo(
        worksWithoutKey(endpoint)
          ? `${done} Messages still go there until you connect to another server.`
          : done,
      );
  } catch (error) {
    dialogs.showError(
      `The key for ${name} could not be removed from the editor's secret storage. ${messageOf(error)}`,
    );
  }
}
