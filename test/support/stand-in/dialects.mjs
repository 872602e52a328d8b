/**
 * How Anthropic, llama.cpp, Ollama and vLLM differ. The local dialects keep the strict checks on a request,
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

/** As 0.24 behaves. Without the option `loadsModels` it stands behind a gateway that passes on only `/v1`. */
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
  post({ pathname }, { model: id }, { models, loadsModels, loaded }) {
    if (!loadsModels) return undefined;
    const model = ollama.findModel(models, id);
    if (pathname === '/api/generate') return loaded.add(model) && { done: true, done_reason: 'load' };
    const capabilities = ['completion', model.tools && 'tools', model.images && 'vision'].filter(Boolean);
    return pathname === '/api/show'
      ? { capabilities, model_info: { 'llama.context_length': 131_072 } }
      : undefined;
  },
  get({ pathname }, { models, loadsModels, loaded }) {
    if (loadsModels && pathname === '/api/ps')
      return { models: [...loaded].map(({ id, window }) => ({ name: id, context_length: window })) };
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

/** From vLLM's source. The reply must fit into the window too. */
const vllm = {
  ...ollama,
  createCache: () => ({ use: ({ prompt }) => ({ input_tokens: prompt.tokens }) }),
  post: undefined,
  get({ pathname }, { models }) {
    const data = models.map(({ id, window, described }) => ({
      id,
      owned_by: 'vllm',
      max_model_len: described ? window : null,
    }));
    return pathname === '/v1/models' ? { object: 'list', data } : undefined;
  },
  checkSupport(body, { tokens }, { tools, window }) {
    if (body.tools?.length > 0 && !tools)
      throw new Refusal(
        '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
      );
    if (tokens + body.max_tokens > window) {
      const parts = `${tokens} in the messages, ${body.max_tokens} in the completion`;
      throw new Refusal(
        `This model's maximum context length is ${window} tokens. However, you requested ${tokens + body.max_tokens} tokens (${parts}).`,
      );
    }
  },
};

export const DIALECTS = { anthropic, 'llama.cpp': llamaCpp, ollama, vllm };
