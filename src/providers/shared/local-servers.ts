/** Local servers choose a model's window when they load it, and tell it only on routes of their own. */
import type { ModelInfo } from '../../core/model/api';
import type { FetchJson } from './http';
import { flagAt, limitAt, listAt, textAt, valueAt, withoutUndefined } from './json';

type Facts = Omit<ModelInfo, 'id'>;

export async function describeOnLlamaCpp(root: string, fetchJson: FetchJson): Promise<Facts> {
  const properties = await fetchJson(`${root}/props`);
  return withoutUndefined({
    window: limitAt(properties, 'default_generation_settings', 'n_ctx'),
    images: flagAt(properties, 'modalities', 'vision'),
    // A chat template with no place for tools drops them silently.
    tools: flagAt(properties, 'chat_template_caps', 'supports_tools'),
  });
}

/** Undefined if this is another server. The window that `/api/show` gives is the model's largest, not the one in use. */
export async function describeOnOllama(
  root: string,
  id: string,
  fetchJson: FetchJson,
): Promise<Facts | undefined> {
  const loaded = await fetchJson(`${root}/api/ps`);
  if (valueAt(loaded, 'models') === undefined) return undefined;
  const running = listAt(loaded, 'models').find((model) =>
    [id, `${id}:latest`].includes(textAt(model, 'name') ?? textAt(model, 'model') ?? ''),
  );
  const shown = await fetchJson(`${root}/api/show`, { model: id }).catch(() => undefined);
  const abilities = listAt(shown, 'capabilities');
  const can = (ability: string): boolean | undefined =>
    abilities.length > 0 ? abilities.includes(ability) : undefined;
  return withoutUndefined({
    window: limitAt(running, 'context_length'),
    // An older Ollama never tells the window, and a model in its cloud is never loaded.
    loadsOnDemand: running ? valueAt(running, 'context_length') !== undefined : !textAt(shown, 'remote_host'),
    tools: can('tools'),
    images: can('vision'),
    efforts: can('thinking') === false ? [] : undefined,
  });
}

/** A request with no prompt only loads the model. */
export async function loadOnOllama(root: string, id: string, fetchJson: FetchJson): Promise<void> {
  await fetchJson(`${root}/api/generate`, { model: id, stream: false });
}

export async function describeOnLmStudio(root: string, id: string, fetchJson: FetchJson): Promise<Facts> {
  const models = listAt(await fetchJson(`${root}/api/v1/models`), 'models');
  const instances = (model: unknown): unknown[] => listAt(model, 'loaded_instances');
  const model = models.find((each) =>
    [textAt(each, 'key'), ...instances(each).map((one) => textAt(one, 'id'))].includes(id),
  );
  const instance = instances(model).find((each) => textAt(each, 'id') === id) ?? instances(model)[0];
  return withoutUndefined({
    window: limitAt(instance, 'config', 'context_length'),
    images: flagAt(model, 'capabilities', 'vision'),
  });
}
