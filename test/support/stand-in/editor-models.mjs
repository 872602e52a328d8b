/** The editor's language model API, with models that the stand-in answers for, so that its checks and scripts apply. */
import { EventEmitter, on } from 'node:events';
import { createServer } from '../../../src/providers/anthropic/server.ts';

const CODES = { auth: 'NoPermissions', 'not-found': 'NotFound', 'spend-limit': 'Blocked' };

const partClass = (...fields) =>
  class {
    constructor(...values) {
      fields.forEach((field, index) => (this[field] = values[index]));
    }
  };
const CLASSES = {
  LanguageModelTextPart: partClass('value'),
  LanguageModelToolCallPart: partClass('callId', 'name', 'input'),
  LanguageModelToolResultPart: partClass('callId', 'content'),
  LanguageModelDataPart: partClass('data', 'mimeType'),
  LanguageModelChatMessage: {
    User: (content) => ({ role: 'user', content }),
    Assistant: (content) => ({ role: 'assistant', content }),
  },
  CancellationTokenSource: class {
    #controller = new AbortController();
    token = { isCancellationRequested: false, signal: this.#controller.signal };
    cancel() {
      this.token.isCancellationRequested = true;
      this.#controller.abort();
    }
    dispose() {}
  },
};

/** `models` are `{ id }` and whatever else differs from the usual. `api` must have a model of each id. */
export function editorWithModels(api, models = []) {
  const server = api && createServer({ provider: 'anthropic', baseUrl: api.url }, {}, (body) => body);
  const chatModel = (model) => ({
    name: model.id,
    vendor: 'test',
    maxInputTokens: 64_000,
    countTokens: async (text) => Math.ceil(text.length / 4),
    sendRequest: async (messages, { tools }, token) => ({
      stream: partsOf(server, bodyOf(model.id, messages, tools), token),
    }),
    ...model,
  });
  return { ...CLASSES, lm: { selectChatModels: async () => models.map(chatModel) } };
}

function bodyOf(model, messages, tools) {
  return {
    model,
    max_tokens: 1000,
    stream: true,
    tools: tools?.map(({ inputSchema, ...tool }) => ({ ...tool, input_schema: inputSchema })),
    messages: messages.map(({ role, content }) => ({ role, content: content.map(blockOf) })),
  };
}

function blockOf(part) {
  if (part instanceof CLASSES.LanguageModelTextPart) return { type: 'text', text: part.value };
  if (part instanceof CLASSES.LanguageModelToolCallPart)
    return { type: 'tool_use', id: part.callId, name: part.name, input: part.input };
  if (part instanceof CLASSES.LanguageModelToolResultPart)
    return { type: 'tool_result', tool_use_id: part.callId, content: part.content[0].value };
  return {
    type: 'image',
    source: { type: 'base64', media_type: part.mimeType, data: part.data.toString('base64') },
  };
}

async function* partsOf(server, body, token) {
  const emitter = new EventEmitter();
  const arrivals = on(emitter, 'next');
  const pass = (value) => emitter.emit('next', value);
  server.stream(body, pass, token.signal).then(pass);
  for await (const [{ kind, text, outcome, blocks }] of arrivals) {
    if (kind === 'text') yield new CLASSES.LanguageModelTextPart(text);
    if (outcome?.failure)
      throw Object.assign(new Error(outcome.failure.detail), {
        code: CODES[outcome.failure.kind] ?? 'Unknown',
      });
    if (!outcome) continue;
    for (const { type, id, name, input } of blocks)
      if (type === 'tool_use') yield new CLASSES.LanguageModelToolCallPart(id, name, input);
    return;
  }
}
