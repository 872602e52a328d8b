/** What a server says of its models: all of it from Anthropic, little more than ids from the others. */
import { APIError } from '@anthropic-ai/sdk/core/error';
import { Models } from '@anthropic-ai/sdk/resources/models';
import { EFFORTS, type ModelInfo } from '../../core/prompt/api';
import type { AnthropicClient } from './client';
import { FailureError } from './failures';
import { flagAt, isObject, limitAt, textAt, valueAt, withoutUndefined } from './json';
import { hasMessagesApiBody } from './server-errors';

const PAGE_SIZE = 1000;
/** Ends the walk on a server that ignores the cursor and always has more. */
const MAX_PAGES = 20;

/** How servers say that they have no such route. A gateway may allow a key nothing but messages. */
const NO_ROUTE_STATUSES = [400, 403, 404, 405, 501];

export async function listModels(client: AnthropicClient, signal: AbortSignal): Promise<ModelInfo[]> {
  const entries = await listEntries(client, signal);
  return entries.map(({ id, entry }) => toModelInfo(id, entry));
}

export async function describeModel(
  client: AnthropicClient,
  id: string,
  signal: AbortSignal,
): Promise<ModelInfo> {
  const described: unknown = await new Models(client).retrieve(id, {}, { signal }).catch((error) => {
    if (saysNoSuchModel(error, id)) throw error;
    return nothingIfNoRoute(error);
  });
  if (textAt(described, 'id')) return toModelInfo(id, described);

  const entries = (await listEntries(client, signal).catch(nothingIfNoRoute)) ?? [];
  const [first] = entries;
  if (entries.length === 1 && textAt(first?.entry, 'owned_by') === 'llamacpp') {
    // With one model loaded, llama.cpp answers to any name.
    const properties = await client.get<unknown>('/props', { signal }).catch(nothingIfNoRoute);
    return withoutUndefined({
      id,
      window: limitAt(properties, 'default_generation_settings', 'n_ctx') ?? windowOf(first?.entry),
      images: flagAt(properties, 'modalities', 'vision'),
    });
  }
  return toModelInfo(id, entries.find((listed) => listed.id === id)?.entry);
}

/** Walked by hand because the SDK's pages turn any answer, even a web page, into an empty list. */
async function listEntries(
  client: AnthropicClient,
  signal: AbortSignal,
): Promise<{ id: string; entry: unknown }[]> {
  const entries = new Map<string, unknown>();
  let cursor: string | undefined;
  for (let pages = 0; pages < MAX_PAGES; pages++) {
    const query = withoutUndefined({ limit: PAGE_SIZE, after_id: cursor });
    const page = await client.get<unknown>('/v1/models', { query, signal });
    // Ollama lists no models as null.
    const data = isObject(page) && page.data === null ? [] : valueAt(page, 'data');
    if (!Array.isArray(data)) {
      throw new FailureError({ kind: 'not-messages-api', detail: 'The answer is not a list of models.' });
    }
    for (const entry of data as unknown[]) {
      const id = textAt(entry, 'id');
      if (id) entries.set(id, entry);
    }
    cursor = textAt(page, 'last_id');
    if (!flagAt(page, 'has_more') || !cursor) break;
  }
  return [...entries].map(([id, entry]) => ({ id, entry }));
}

function saysNoSuchModel(error: unknown, id: string): boolean {
  if (!(error instanceof APIError) || error.status !== 404) return false;
  return hasMessagesApiBody(error as APIError) && error.apiMessage === `model: ${id}`;
}

function nothingIfNoRoute(error: unknown): undefined {
  const isNoRoute = error instanceof APIError && NO_ROUTE_STATUSES.includes(error.status as number);
  const isOtherAnswer = error instanceof SyntaxError || error instanceof FailureError;
  if (isNoRoute || isOtherAnswer) return undefined;
  throw error;
}

function toModelInfo(id: string, entry: unknown): ModelInfo {
  const supports = (...path: string[]): boolean | undefined =>
    flagAt(entry, 'capabilities', ...path, 'supported');
  return withoutUndefined({
    id,
    name: textAt(entry, 'display_name'),
    window: windowOf(entry),
    maxOutput: limitAt(entry, 'max_tokens'),
    adaptiveThinking: supports('thinking', 'types', 'adaptive'),
    efforts:
      supports('effort') === undefined ? undefined : EFFORTS.filter((level) => supports('effort', level)),
    images: supports('image_input'),
  });
}

/** Not llama.cpp's `n_ctx_train`: the server is often started with much less. */
function windowOf(entry: unknown): number | undefined {
  return limitAt(entry, 'max_input_tokens') ?? limitAt(entry, 'meta', 'n_ctx');
}
