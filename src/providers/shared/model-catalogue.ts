/** What a server says of its models. Messages servers and OpenAI-compatible ones list them in much the same way. */
import type { ModelServer, ServerAccess } from '../../chat/ports/model-server';
import type { Price } from '../../core/conversation/entries';
import type { ModelInfo } from '../../core/model/api';
import { EFFORTS } from '../../core/settings';
import { FailureError, ServerError } from './failures';
import { ask, type FetchJson, jsonFetcher } from './http';
import { flagAt, isObject, limitAt, listAt, textAt, valueAt, withoutUndefined } from './json';
import { describeOnLlamaCpp, describeOnLmStudio, describeOnOllama, loadOnOllama } from './local-servers';
import { hasMessagesApiBody } from './server-errors';
import type { ServerOptions } from './stream-reply';

const PAGE_SIZE = 1000;
/** Ends the walk on a server that ignores the cursor and always has more. */
const MAX_PAGES = 20;

/** How servers say that they have no such route. A gateway may allow a key nothing but messages. */
const NO_ROUTE_STATUSES = [400, 403, 404, 405, 501];

export function modelCatalogue(
  access: ServerAccess,
  headers: () => Record<string, string>,
  { idleTimeoutMs }: ServerOptions,
): Omit<ModelServer, 'encode' | 'stream'> {
  const isOpenAi = access.provider === 'openai';
  const root = isOpenAi ? access.baseUrl.replace(/\/v1$/, '') : access.baseUrl;
  const models = isOpenAi ? `${access.baseUrl}/models` : `${root}/v1/models`;
  const list = isOpenAi ? models : `${models}?limit=${PAGE_SIZE}`;

  async function describe(id: string, fetchJson: FetchJson): Promise<ModelInfo> {
    let entry = await fetchJson(`${models}/${encodeURIComponent(id)}`).catch((error) => {
      if (saysNoSuchModel(error, id)) throw error;
      return nothingIfNoRoute(error);
    });
    if (!textAt(entry, 'id')) {
      const entries =
        (await listEntries(list, fetchJson).catch(nothingIfNoRoute)) ?? new Map<string, unknown>();
      const [first] = entries.values();
      // With one model loaded, llama.cpp answers to any name.
      if (entries.size === 1 && textAt(first, 'owned_by') === 'llamacpp') {
        const running = await describeOnLlamaCpp(root, fetchJson).catch(nothingIfNoRoute);
        return withoutUndefined({ id, window: windowOf(first), ...running });
      }
      entry = entries.get(id);
    }
    const listed = toModelInfo(id, entry);
    if (listed.window || valueAt(entry, 'type') === 'model') return listed;
    const nothing = (): undefined => undefined;
    const running =
      (await describeOnOllama(root, id, fetchJson).catch(nothing)) ??
      (await describeOnLmStudio(root, id, fetchJson).catch(nothing));
    return { ...listed, ...running };
  }

  return {
    listModels: (signal) =>
      ask(
        access,
        async (deadline) =>
          [...(await listEntries(list, jsonFetcher(headers, deadline)))].map(([id, entry]) =>
            toModelInfo(id, entry),
          ),
        signal,
        idleTimeoutMs,
      ),
    describeModel: (id, signal) =>
      ask(access, (deadline) => describe(id, jsonFetcher(headers, deadline)), signal, idleTimeoutMs),
    // The request that follows meets the same failure, and reports it.
    loadModel: (id, signal) => loadOnOllama(root, id, jsonFetcher(headers, signal)).catch(() => undefined),
  };
}

async function listEntries(address: string, fetchJson: FetchJson): Promise<Map<string, unknown>> {
  const entries = new Map<string, unknown>();
  const url = new URL(address);
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const page = await fetchJson(url.href);
    // Ollama lists no models as null.
    const data = isObject(page) && page.data === null ? [] : valueAt(page, 'data');
    if (!Array.isArray(data)) {
      throw new FailureError({ kind: 'not-messages-api', detail: 'The answer is not a list of models.' });
    }
    for (const entry of data as unknown[]) {
      const id = textAt(entry, 'id');
      if (id) entries.set(id, entry);
    }
    const cursor = textAt(page, 'last_id');
    if (!flagAt(page, 'has_more') || !cursor) break;
    url.searchParams.set('after_id', cursor);
  }
  return entries;
}

function saysNoSuchModel(error: unknown, id: string): boolean {
  if (!(error instanceof ServerError) || error.answer.status !== 404) return false;
  return hasMessagesApiBody(error.answer) && error.failure.detail === `model: ${id}`;
}

function nothingIfNoRoute(error: unknown): undefined {
  const isNoRoute =
    error instanceof ServerError
      ? NO_ROUTE_STATUSES.includes(error.answer.status ?? 0)
      : error instanceof SyntaxError ||
        (error instanceof FailureError && error.failure.kind === 'not-messages-api');
  if (isNoRoute) return undefined;
  throw error;
}

/** `capabilities` is Anthropic's; the lists of parameters and modalities are OpenRouter's. */
function toModelInfo(id: string, entry: unknown): ModelInfo {
  const supports = (...path: string[]): boolean | undefined =>
    flagAt(entry, 'capabilities', ...path, 'supported');
  const lists = (item: string, ...path: string[]): boolean | undefined =>
    listAt(entry, ...path).length > 0 ? listAt(entry, ...path).includes(item) : undefined;
  return withoutUndefined({
    id,
    name: textAt(entry, 'display_name') ?? textAt(entry, 'name'),
    window: windowOf(entry),
    maxOutput: limitAt(entry, 'max_tokens') ?? limitAt(entry, 'top_provider', 'max_completion_tokens'),
    adaptiveThinking: supports('thinking', 'types', 'adaptive'),
    efforts:
      supports('effort') === undefined ? undefined : EFFORTS.filter((level) => supports('effort', level)),
    tools: lists('tools', 'supported_parameters'),
    images: supports('image_input') ?? lists('image', 'architecture', 'input_modalities'),
    price: priceOf(valueAt(entry, 'pricing')),
  });
}

/** Not llama.cpp's `n_ctx_train`: the server is often started with much less. */
function windowOf(entry: unknown): number | undefined {
  const names = ['max_input_tokens', 'max_model_len', 'context_length', 'context_window'];
  return names.map((name) => limitAt(entry, name)).find(Boolean) ?? limitAt(entry, 'meta', 'n_ctx');
}

/** OpenRouter gives dollars for one token, as text, and -1 for a price that varies. */
function priceOf(pricing: unknown): Price | undefined {
  const perMillion = (name: string): number | undefined => {
    const dollars = Number.parseFloat(textAt(pricing, name) ?? '') * 1e6;
    return Number.isFinite(dollars) && dollars >= 0 ? Number(dollars.toPrecision(6)) : undefined;
  };
  const [input, output] = [perMillion('prompt'), perMillion('completion')];
  if (input === undefined || output === undefined) return undefined;
  const [cacheRead = input, cacheWrite = input] = ['input_cache_read', 'input_cache_write'].map(perMillion);
  return { input, output, cacheRead, cacheWrite };
}
