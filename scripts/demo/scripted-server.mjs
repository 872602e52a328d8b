// A small Messages API on loopback, which answers from a script so that Cairn can be tried without a key.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import { scriptedReply } from './scripted-replies.mjs';

export const SCRIPTED_MODEL = {
  type: 'model',
  id: 'scripted-demo',
  display_name: 'Scripted demo',
  created_at: '2026-01-01T00:00:00Z',
  max_input_tokens: 200_000,
  max_tokens: 32_000,
  capabilities: null,
};

const roughTokens = (value) => Math.ceil(JSON.stringify(value).length / 4);

/** `pace` is the time between words, in milliseconds. */
export async function startScriptedServer({ port = 0, pace = 25 } = {}) {
  const server = http.createServer((request, response) => {
    answer(request, response, pace).catch(() => response.destroy());
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

async function answer(request, response, pace) {
  const route = `${request.method} ${request.url.split('?')[0]}`;
  const { id } = SCRIPTED_MODEL;
  switch (route) {
    case 'GET /v1/models':
      return send(response, 200, { data: [SCRIPTED_MODEL], has_more: false, first_id: id, last_id: id });
    case `GET /v1/models/${id}`:
      return send(response, 200, SCRIPTED_MODEL);
    case 'POST /v1/messages':
      return reply(await json(request).catch(() => undefined), response, pace);
    default:
      return refuse(response, 404, 'not_found_error', `The scripted server has no ${route}.`);
  }
}

async function reply(body, response, pace) {
  if (!Array.isArray(body?.messages)) {
    return refuse(response, 400, 'invalid_request_error', 'The body must be JSON with a list of messages.');
  }
  const { text, call } = scriptedReply(body.messages);
  const block = call ? { type: 'tool_use', id: `toolu_${randomUUID()}`, ...call } : { type: 'text', text };
  const usage = { input_tokens: roughTokens(body), output_tokens: roughTokens(block) };
  const ending = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
  const message = { id: `msg_${randomUUID()}`, type: 'message', role: 'assistant', model: SCRIPTED_MODEL.id };
  if (!body.stream) return send(response, 200, { ...message, ...ending, content: [block], usage });

  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
  const emit = (type, fields) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  emit('message_start', {
    message: {
      ...message,
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: { ...usage, output_tokens: 0 },
    },
  });
  emit('content_block_start', {
    index: 0,
    content_block: { ...block, ...(call ? { input: {} } : { text: '' }) },
  });
  const deltas = call
    ? [{ type: 'input_json_delta', partial_json: JSON.stringify(call.input) }]
    : text.split(/(?<= )/).map((word) => ({ type: 'text_delta', text: word }));
  for (const delta of deltas) {
    if (response.destroyed) return;
    emit('content_block_delta', { index: 0, delta });
    await pause(pace);
  }
  emit('content_block_stop', { index: 0 });
  emit('message_delta', { delta: ending, usage: { output_tokens: usage.output_tokens } });
  emit('message_stop', {});
  response.end();
}

function send(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response, status, type, message) {
  send(response, status, { type: 'error', error: { type, message } });
}
