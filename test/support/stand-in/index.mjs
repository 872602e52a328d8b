/**
 * A strict stand-in for the Messages API, on loopback. It refuses what the API refuses.
 *
 *   const api = await startStandIn({ key, dialect, models, tokensPerByte });   // all optional
 *   api.script('Hello', { tools: [{ name: 'recall', input: { query: 'port' } }] }, { status: 529 });
 *   api.respondWith((body, request) => 'A reply');   // when the script is empty; else "Reply 1.", ...
 *
 *   const gate = api.gate('text', 5);                // or 'headers', 'start', 'thinking', 'end'
 *   api.script({ text: 'Hello world', gate });
 *   await gate.reached;                              // "Hello" has been written
 *   gate.release();
 *
 *   await api.waitForRequests(2);
 *   api.requests;        // to /v1/messages: { body, headers, bytes, status, usage, inputTokens, closed }
 *   api.otherRequests;   // to any other path: { method, path, headers }
 *   api.refusals;        // { status, message, body } of each invalid request; should stay empty
 *   api.reset();
 *   await api.close();
 *
 * Replies are described in reply.mjs, models in models.mjs and dialects in dialects.mjs. A refused
 * request takes no reply from the script. Further options: `now` (the cache's clock), `pageSize` (of
 * /v1/models), `listsModels: false`, `modelsStatus`, `refusesCache`, `workspaceId`, `port`, and
 * `tls: untrustedCertificate()`. With `wire` it speaks another provider's protocol: see wires/index.mjs.
 */
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { deliver, sendError, sendJson } from './deliver.mjs';
import { DIALECTS } from './dialects.mjs';
import { createGate } from './gate.mjs';
import { MessagesEndpoint } from './messages.mjs';
import { withDefaults } from './models.mjs';
import { Refusal } from './refusal.mjs';
import { WIRES } from './wires/index.mjs';

export { untrustedCertificate } from './certificate.mjs';

export async function startStandIn(options = {}) {
  const dialect = DIALECTS[options.dialect ?? 'anthropic'];
  if (!dialect) throw new Error(`The dialects are ${Object.keys(DIALECTS).join(', ')}.`);
  const wire = WIRES[options.wire ?? 'messages'];
  const models = (options.models ?? dialect.models).map(withDefaults);
  const settings = {
    tokensPerByte: 0.25,
    now: Date.now,
    listsModels: true,
    ...options,
    dialect,
    models,
    loaded: new Set(),
  };

  const requests = [];
  const otherRequests = [];
  const refusals = [];
  const script = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  let endpoint = new MessagesEndpoint(settings);
  let responder;

  async function answerMessage(incoming, response, bytes) {
    const request = {
      number: requests.length + 1,
      body: undefined,
      path: incoming.url,
      headers: incoming.headers,
      bytes: bytes.length,
      /** Resolves when the reply has ended or the client has hung up. */
      closed: new Promise((resolve) => response.once('close', resolve)),
    };
    requests.push(request);
    // Waiters wake only after this function has first yielded, and so see the body.
    arrivals.emit('request');
    try {
      request.wireBody = request.body = parseBody(bytes);
      wire.checkAccess?.(incoming, bytes, settings);
      if (!wire.checkAccess) checkHeaders(incoming.headers);
      request.body = wire.toMessages(request.wireBody, incoming);
      const accepted = endpoint.accept(request.body, bytes.length);
      request.inputTokens = accepted.prompt.tokens;
      const next = script.shift() ?? responder ?? `Reply ${request.number}.`;
      const given = typeof next === 'function' ? next(request.body, request) : next;
      const reply = (given instanceof Promise ? await given : given) ?? `Reply ${request.number}.`;
      const answer = endpoint.answer(accepted, typeof reply === 'string' ? { text: reply } : reply);
      Object.assign(request, { status: answer.reply.status ?? 200, usage: answer.message?.usage });
      response.setHeader('request-id', `req_${request.number}`);
      await deliver(response, answer, dialect, wire);
    } catch (error) {
      request.status = refuse(response, error, request.body);
    }
  }

  function answerOther(incoming, response, bytes, url) {
    otherRequests.push({ method: incoming.method, path: incoming.url, headers: incoming.headers });
    try {
      if (url.pathname !== dialect.pathWithoutKey) checkHeaders(incoming.headers);
      if (settings.modelsStatus) return sendError(response, { status: settings.modelsStatus }, dialect);
      if (incoming.method === 'POST' && url.pathname === '/v1/messages/count_tokens') {
        return sendJson(response, 200, { input_tokens: endpoint.count(parseBody(bytes), bytes.length) });
      }
      const found =
        incoming.method === 'GET'
          ? settings.listsModels && dialect.get(url, settings)
          : dialect.post?.(url, parseBody(bytes), settings);
      if (found) sendJson(response, 200, found);
      else sendError(response, { status: 404, ...dialect.noRoute }, dialect);
    } catch (error) {
      refuse(response, error);
    }
  }

  function checkHeaders(headers) {
    if (settings.key !== undefined && headers.authorization !== `Bearer ${settings.key}`) {
      throw new Refusal('Invalid bearer token', 401);
    }
    const workspaceId = headers['anthropic-workspace-id'];
    if (settings.workspaceId && workspaceId !== settings.workspaceId) {
      if (workspaceId) throw new Refusal(`Workspace \`${workspaceId}\` not found.`, 404);
      throw new Refusal('anthropic-workspace-id is required with this API key');
    }
    if (dialect.isAnthropic && !headers['anthropic-version']) {
      throw new Refusal('anthropic-version: header is required');
    }
  }

  /** A fault in the stand-in or in a test's responder is listed too, so that it cannot pass unseen. */
  function refuse(response, error, body) {
    const { status, message, fields } = error instanceof Refusal ? error : new Refusal(error.stack, 500);
    if (![401, 403, 404].includes(status)) refusals.push({ status, message, body });
    if (response.headersSent) response.destroy();
    else sendError(response, { status, message, fields }, dialect, wire);
    return status;
  }

  function listener(incoming, response) {
    const chunks = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', () => {
      const url = new URL(incoming.url, 'http://127.0.0.1');
      const isMessage = incoming.method === 'POST' && wire.route.test(url.pathname);
      (isMessage ? answerMessage : answerOther)(incoming, response, Buffer.concat(chunks), url);
    });
  }

  const server = options.tls ? https.createServer(options.tls, listener) : http.createServer(listener);
  // A busy test must not meet a connection that is just being closed for idleness.
  server.keepAliveTimeout = 0;
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');

  return {
    url: `${options.tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`,
    requests,
    otherRequests,
    refusals,
    gate: createGate,
    script: (...replies) => void script.push(...replies),
    respondWith: (respond) => void (responder = respond),
    async waitForRequests(count) {
      while (requests.length < count) await once(arrivals, 'request');
      return requests;
    },
    /** Forgets the requests, the script, the responder and the cache. Signatures stay valid. */
    reset() {
      for (const list of [requests, otherRequests, refusals, script]) list.length = 0;
      responder = undefined;
      endpoint = new MessagesEndpoint(settings);
    },
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

function parseBody(bytes) {
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw new Refusal(`The request body is not valid JSON: ${error.message}`);
  }
}
