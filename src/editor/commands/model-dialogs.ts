/** The picker over the models of one server or of several. */
import * as vscode from 'vscode';
import type { ServerModels } from '../../chat/ports/connect-dialogs';
import { type Endpoint, serverId, serverName, type Target } from '../../core/endpoint';
import type { ModelInfo } from '../../core/model/api';
import { formatCount } from '../../core/text';
import { showError, withoutIcons } from '../notifications';
import { afterProblem, askForText } from './server-dialogs';

interface ModelItem extends vscode.QuickPickItem {
  endpoint: Endpoint;
  /** Absent if the user is to type one. */
  model?: string;
}

const TITLE = 'Select Model';

export async function askForModel(
  server: ServerModels,
  current: string,
  problem?: string,
): Promise<string | undefined> {
  if (server.models.length === 0)
    return typeModel(current, afterProblem(problem, "The server lists no models. Enter a model's id."));
  // A quick pick has no room for a sentence.
  if (problem) showError(`${current} did not answer. ${problem}`);
  return (await pick(itemsOf(server, problem ? undefined : current), current))?.model;
}

export async function pickModel(servers: ServerModels[], current: Target): Promise<Target | undefined> {
  const isCurrent = ({ endpoint }: ServerModels): boolean =>
    serverId(endpoint) === serverId(current.endpoint);
  const [only] = servers;
  if (only && servers.length === 1) {
    const model = await askForModel(only, isCurrent(only) ? current.model : '');
    return model ? { endpoint: only.endpoint, model } : undefined;
  }
  const items = servers.flatMap((server) =>
    itemsOf(server, isCurrent(server) ? current.model : undefined, serverName(server.endpoint)),
  );
  return pick(items, current.model);
}

async function pick(items: ModelItem[], current: string): Promise<Target | undefined> {
  const item = await vscode.window.showQuickPick(items, {
    title: TITLE,
    ignoreFocusOut: true,
    matchOnDescription: true,
  });
  const model = item && (item.model ?? (await typeModel(current, "The model's id")));
  return item && model ? { endpoint: item.endpoint, model } : undefined;
}

/** The server's name goes into each row, where typing can find it. */
function itemsOf(
  { endpoint, models, lastModel, problem }: ServerModels,
  current: string | undefined,
  server?: string,
): ModelItem[] {
  const describe = (...parts: unknown[]): string => withoutIcons(parts.filter(Boolean).join(' · '));
  const shown: ModelInfo[] = models.length === 0 && lastModel ? [{ id: lastModel }] : models;
  const items: ModelItem[] = shown.map(({ id, name, window }) => ({
    endpoint,
    model: id,
    label: withoutIcons(id),
    description: describe(
      name !== id && name,
      server,
      window && `${formatCount(window)} tokens`,
      id === current && 'current',
      problem,
    ),
  }));
  // An account may have models that no list shows, such as Azure's deployments.
  return endpoint.provider === 'vscode' || problem
    ? items
    : [...items, { endpoint, label: 'Another model…', description: describe(server) }];
}

function typeModel(value: string, prompt: string): Promise<string | undefined> {
  return askForText({ title: TITLE, prompt, value });
}
