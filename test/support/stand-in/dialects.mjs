/**
 * How Anthropic, llama.cpp and Ollama differ. The local dialects keep the strict checks on a request,
 * though the real servers let more through: a conversation can move to Anthropic at any time.
 */
import { LastPromptCache, PromptCache } from './cache.mjs';
import { DEFAULT_MODELS, findModel, getModels } from './models.mjs';
import { Refusal } from './refusal.mjs';

const LOCAL_MODEL = {
  id: 'local-model',
  window: 8192,
  thinking: 'always',
  showsThinking: true,
  efforts: [],
  images: false,
};

const anthropic = {
  isAnthropic: true,
  createCache: () => new PromptCache(),
  models: DEFAULT_MODELS,
  findModel,
  get: getModels,
  noRoute: { message: 'Not found' },
  errorBody: (error) => ({ type: 'error', error }),
  overflow(tokens, window) {
    throw new Refusal(`prompt is too long: ${tokens} tokens > ${window} maximum`);
  },
  startUsage: (usage) => ({ ...usage, output_tokens: 1 }),
  endUsage: (usage) => usage,
  signatureDeltas: ({ signature }) => [{ type: 'signature_delta', signature }],
};

/**
 * As build 9222 behaves. A model with `tools: false` stands for a server started without --jinja; one
 * with `ignoresTools` for a chat template that has no place for tools, which are then dropped silently.
 */
const llamaCpp = {
  createCache: () => new LastPromptCache(),
  models: [LOCAL_MODEL],
  pathWithoutKey: '/v1/models',
  overlapsBlocks: true,
  omitsToolInput: true,
  findModel: (models) => models[0],
  get({ pathname }, { models: [model] }) {
    if (pathname === '/props') {
      return { default_generation_settings: { n_ctx: model.window }, modalities: { vision: model.images } };
    }
    const entry = {
      id: model.id,
      object: 'model',
      owned_by: 'llamacpp',
      meta: { n_ctx: model.window, n_ctx_train: model.window * 4 },
    };
    return pathname === '/v1/models' ? { object: 'list', data: [entry] } : undefined;
  },
  noRoute: { message: 'File Not Found' },
  errorBody: (error, code) => ({ error: { code, ...error } }),
  checkSupport(body, prompt, model) {
    const fields = { type: 'server_error' };
    if (body.tools?.length > 0 && !model.tools)
      throw new Refusal('tools param requires --jinja flag', 500, fields);
    if (!model.images && prompt.parts.some(({ block }) => block.type === 'image')) {
      throw new Refusal(
        'image input is not supported - hint: you may need to provide the mmproj',
        500,
        fields,
      );
    }
  },
  overflow(tokens, window) {
    const message = `request (${tokens} tokens) exceeds the available context size (${window} tokens), try increasing it`;
    throw new Refusal(message, 400, {
      type: 'exceed_context_size_error',
      n_prompt_tokens: tokens,
      n_ctx: window,
    });
  },
  startUsage: (usage) => ({ ...usage, output_tokens: 0 }),
  endUsage: ({ output_tokens }) => ({ output_tokens }),
  signatureDeltas: () => [{ type: 'signature_delta', signature: '' }],
};

/** From Ollama's documentation. */
const ollama = {
  createCache: () => ({
    use: ({ prompt, model }) => ({ input_tokens: Math.min(prompt.tokens, model.window) }),
  }),
  models: [LOCAL_MODEL],
  findModel(models, id) {
    const model = models.find((candidate) => candidate.id === id);
    if (!model) throw new Refusal(`model '${id}' not found`, 404);
    return model;
  },
  get({ pathname }, { models }) {
    const data = models.map(({ id }) => ({ id, object: 'model', owned_by: 'library' }));
    if (pathname === '/v1/models') return { object: 'list', data };
    return data.find(({ id }) => decodeURIComponent(pathname) === `/v1/models/${id}`);
  },
  noRoute: { raw: '404 page not found', headers: { 'content-type': 'text/plain' } },
  errorBody: anthropic.errorBody,
  /** It cuts the prompt to fit, and says nothing. */
  overflow() {},
  startUsage: (usage) => ({ input_tokens: Math.ceil(usage.input_tokens * 0.9), output_tokens: 0 }),
  endUsage: (usage) => usage,
  signatureDeltas: () => [],
};

export const DIALECTS = { anthropic, 'llama.cpp': llamaCpp, ollama };
