/**
 * The stand-in's models. A test may pass its own: `{ id }` and whatever differs from `DEFAULTS`.
 * `thinking` is 'always', 'adaptive' (off unless asked for), 'budget' (no adaptive) or 'none'.
 * A model with `described: false` enforces its limits but lists them as null.
 */
import { Refusal } from './refusal.mjs';

const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];

const DEFAULTS = {
  window: 1_000_000,
  maxOutput: 128_000,
  thinking: 'always',
  efforts: EFFORTS,
  images: true,
  tools: true,
  systemMessages: true,
  minCacheTokens: 512,
  described: true,
};

const OLDER = { thinking: 'budget', efforts: [], systemMessages: false, window: 200_000, maxOutput: 64_000 };

export const DEFAULT_MODELS = [
  { id: 'claude-sonnet-5-6', name: 'Claude Sonnet 5.6' },
  { id: 'claude-opus-5-6', name: 'Claude Opus 5.6' },
  { id: 'claude-haiku-4-5', name: 'Claude Haiku 4.5', ...OLDER, minCacheTokens: 4096 },
  { id: 'text-only', name: 'Text Only', images: false },
  { id: 'small-window', name: 'Small Window', window: 8000, maxOutput: 4000 },
  { id: 'null-limits', name: 'Null Limits', ...OLDER, thinking: 'none', described: false },
];

export function withDefaults(model) {
  return { name: model.id, ...DEFAULTS, ...model };
}

export function findModel(models, id) {
  const model = models.find((candidate) => candidate.id === id);
  if (!model) throw new Refusal(`model: ${id}`, 404);
  return model;
}

export function thinkingTypes(model) {
  const types = {
    always: ['adaptive'],
    adaptive: ['adaptive', 'enabled', 'disabled'],
    budget: ['enabled', 'disabled'],
    none: ['disabled'],
  };
  return types[model.thinking];
}

/** The Models API. Undefined for any other path. */
export function getModels(url, { models, pageSize = 4 }) {
  const prefix = '/v1/models/';
  if (url.pathname.startsWith(prefix)) {
    return describe(findModel(models, decodeURIComponent(url.pathname.slice(prefix.length))));
  }
  if (url.pathname !== '/v1/models') return undefined;
  const start = models.findIndex((model) => model.id === url.searchParams.get('after_id')) + 1;
  const end = start + Math.min(pageSize, Number(url.searchParams.get('limit') ?? 20));
  const data = models.slice(start, end).map(describe);
  return {
    data,
    has_more: end < models.length,
    first_id: data[0]?.id ?? null,
    last_id: data.at(-1)?.id ?? null,
  };
}

function describe(model) {
  return {
    type: 'model',
    id: model.id,
    display_name: model.name,
    created_at: '2026-01-01T00:00:00Z',
    line: null,
    lifecycle: 'active',
    deprecated_at: null,
    retires_at: null,
    max_input_tokens: model.described ? model.window : null,
    max_tokens: model.described ? model.maxOutput : null,
    capabilities: model.described ? capabilities(model) : null,
  };
}

function capabilities(model) {
  const leaves = (all, supported) =>
    Object.fromEntries(all.map((name) => [name, { supported: supported.includes(name) }]));
  return {
    thinking: {
      supported: model.thinking !== 'none',
      types: leaves(['adaptive', 'enabled', 'disabled', 'between_tools'], thinkingTypes(model)),
    },
    effort: { supported: model.efforts.length > 0, ...leaves(EFFORTS, model.efforts) },
    image_input: { supported: model.images },
  };
}
