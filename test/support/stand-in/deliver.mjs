/** Writes an answer to the wire, with the pacing, the gate and the fault that its reply asks for. */
import { setTimeout as sleep } from 'node:timers/promises';
import { stepsOf } from './events.mjs';

const ERRORS = {
  400: ['invalid_request_error', 'Invalid request'],
  401: ['authentication_error', 'Invalid bearer token'],
  402: ['billing_error', 'There is a problem with the payment method'],
  403: ['permission_error', 'This key may not use the resource'],
  404: ['not_found_error', 'Not found'],
  413: ['request_too_large', 'Request exceeds the maximum allowed number of bytes.'],
  429: ['rate_limit_error', 'This request would exceed the rate limit'],
  500: ['api_error', 'Internal server error'],
  504: ['timeout_error', 'The request timed out'],
  529: ['overloaded_error', 'Overloaded'],
};

export function sendJson(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function sendError(response, error, dialect, wire) {
  if (error.raw !== undefined) response.writeHead(error.status ?? 200, error.headers).end(error.raw);
  else sendJson(response, error.status, errorBody(error, wire?.errorBody ? wire : dialect), error.headers);
}

function errorBody({ status, type, message, code, fields }, dialect) {
  const [usualType, usualMessage] = ERRORS[status] ?? ERRORS[status < 500 ? 400 : 500];
  const details = code && { error_code: code };
  return dialect.errorBody(
    { type: type ?? usualType, message: message ?? usualMessage, details, ...fields },
    status,
  );
}

export async function deliver(response, { reply, message, isStreamed }, dialect, wire) {
  const frame = wire.framer();
  const errorFrame = () => frame({ type: 'error', ...errorBody({ ...reply, status: 529 }, dialect) });
  const fault = reply.fault && { fault: reply.fault, at: reply.at ?? 'text', after: reply.after };
  const pauses = [reply.gate, fault].filter(Boolean);
  const hasPlaces = message && isStreamed && !reply.events;
  const early = pauses.filter(({ at }) => at === 'headers' || !hasPlaces);
  for (const pause of early) {
    if (!(await survives(pause, response, errorFrame))) return;
  }
  if (reply.redirect) return void response.writeHead(reply.status ?? 307, { location: reply.redirect }).end();
  if (!message) return sendError(response, reply, dialect, wire);
  if (!isStreamed) return sendJson(response, 200, message, reply.headers);

  response.writeHead(200, { 'content-type': wire.contentType ?? 'text/event-stream', ...reply.headers });
  const later = pauses.filter((pause) => !early.includes(pause));
  const unsent = [];
  const flush = () => write(response, Buffer.concat(unsent.splice(0)));
  for (const step of reply.events ?? stepsOf(message, reply, dialect, later)) {
    if (response.destroyed) return;
    if (step.pause) {
      await flush();
      if (!(await survives(step.pause, response, errorFrame))) return;
      continue;
    }
    unsent.push(Buffer.from(frame(step)));
    if (reply.delayMs && step.type === 'content_block_delta')
      await Promise.all([flush(), sleep(reply.delayMs)]);
  }
  response.end(Buffer.concat(unsent));
}

/** Waits at a gate, or carries out a fault. False when nothing more is to be sent. */
async function survives(pause, response, errorFrame) {
  switch (pause.fault) {
    case undefined:
      pause.reach();
      await pause.released;
      return !response.destroyed;
    case 'cut':
      // Unlike destroy(), this cannot overtake what was written before it.
      response.socket?.end();
      return false;
    case 'no-stop':
      response.end();
      return false;
    case 'error':
      response.end(errorFrame());
      return false;
    case 'silence':
      return false;
    default:
      throw new Error(`No such fault: ${pause.fault}`);
  }
}

/** Resolves when the text has left, or the client has. */
function write(response, text) {
  return new Promise((resolve) => {
    const finish = () => {
      response.off('close', finish);
      resolve();
    };
    response.on('close', finish).write(text, finish);
  });
}
