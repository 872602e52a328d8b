/** Requests and servers for the tests of the client and of the stand-in. */
import { createServer as createProvider } from '../../../src/providers/anthropic/server.ts';
import { startStandIn } from '../../support/stand-in/index.mjs';

/** A client that takes a Messages body in place of a prompt. */
export const createServer = (access, options) =>
  createProvider({ provider: 'anthropic', ...access }, options, (body) => body);

export const THINKING = { type: 'adaptive', display: 'summarized' };
export const RECALL = {
  name: 'recall',
  description: 'Searches the conversation.',
  input_schema: { type: 'object', properties: { query: { type: 'string' } } },
};

export const text = (words, more) => ({ type: 'text', text: words, ...more });
const asBlocks = (parts) => parts.map((part) => (typeof part === 'string' ? text(part) : part));
export const user = (...parts) => ({ role: 'user', content: asBlocks(parts) });
export const assistant = (...parts) => ({ role: 'assistant', content: asBlocks(parts) });

export function request(fields) {
  return {
    model: 'claude-sonnet-5-6',
    max_tokens: 1000,
    stream: true,
    system: [text('Be brief.')],
    messages: [user('Hello')],
    ...fields,
  };
}

/** An image block with just enough of a PNG for its size to be read. */
export function png(width, height, mediaType = 'image/png') {
  const bytes = Buffer.from('89504e470d0a1a0a0000000d494844520000000000000000', 'hex');
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return { type: 'image', source: { type: 'base64', media_type: mediaType, data: bytes.toString('base64') } };
}

/** The client's response, with the deltas that led to it. */
export async function send(server, fields, { signal = new AbortController().signal, onDelta } = {}) {
  const deltas = [];
  const collect = (delta) => {
    deltas.push(delta);
    onDelta?.(delta);
  };
  return { ...(await server.stream(request(fields), collect, signal)), deltas };
}

/** Call inside `describe`. Returns a function that starts a stand-in, with a client, for one test. */
export function useStandIns() {
  const started = [];
  afterEach(() => Promise.all(started.splice(0).map((api) => api.close())));
  return async ({ idleTimeoutMs, ...options } = {}) => {
    const api = await startStandIn(options);
    started.push(api);
    const server = createServer({ baseUrl: api.url, key: options.key }, { idleTimeoutMs });
    return { api, server, ask: (fields, control) => send(server, fields, control) };
  };
}
