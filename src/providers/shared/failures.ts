/** Turns whatever a request throws into a failure that names its cause. */
import type { ServerAccess } from '../../chat/ports/model-server';
import type { Failure } from '../../core/failure';
import { isCloud } from '../../core/endpoint';
import { excerpt } from '../../core/text';
import { countAt, textAt, valueAt, withoutUndefined } from './json';
import { type ErrorAnswer, serverFailure } from './server-errors';

const MAX_DETAIL_LENGTH = 300;
const MAX_CAUSES = 8;

const CERTIFICATE_CODE = /CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER|INVALID_CA|INVALID_PURPOSE/;
/** The server was there and hung up, as it does on a kept-alive connection that has gone stale. */
const HUNG_UP_CODES = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'];

/** Carries a failure that is already classified through a client's code. */
export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.kind);
  }
}

/** The server answered, with an error. */
export class ServerError extends FailureError {
  constructor(readonly answer: ErrorAnswer) {
    super(serverFailure(answer));
  }
}

export function toFailure(error: unknown, { key, provider }: ServerAccess): Failure {
  const failure = classify(error);
  // Before it is shortened, so that no part of an echoed key is left at the cut.
  const detail = key ? failure.detail.replaceAll(key, '[key]') : failure.detail;
  const signsIn = provider === 'vscode' || isCloud(provider);
  const keyless =
    (!key && (failure.kind === 'auth' || (failure.kind === 'permission' && !signsIn))) || undefined;
  return withoutUndefined({
    ...failure,
    keyless,
    provider: provider === 'anthropic' ? undefined : provider,
    detail: excerpt(detail, MAX_DETAIL_LENGTH).toWellFormed(),
  });
}

function classify(error: unknown): Failure {
  const known = causesOf(error).find((cause) => cause instanceof FailureError);
  if (known) return known.failure;
  if (error instanceof SyntaxError) {
    return { kind: 'not-messages-api', detail: 'The server sent something that is not JSON.' };
  }
  return { kind: 'cut', detail: deepestMessage(error) };
}

/** Why `fetch` got no response. */
export function connectionFailure(error: unknown, url: URL): Failure {
  const codes = causesOf(error).flatMap((cause) => textAt(cause, 'code') ?? []);
  const detail = deepestMessage(error);
  if (codes.some((code) => CERTIFICATE_CODE.test(code))) return { kind: 'certificate', detail };
  if (codes.some((code) => HUNG_UP_CODES.includes(code))) return { kind: 'cut', detail };
  if (codes.some((code) => code.startsWith('HPE_'))) return { kind: 'not-messages-api', detail };
  if (codes.includes('UND_ERR_HEADERS_TIMEOUT')) return { kind: 'silent', detail };
  if (codes.includes('ERR_SSL_WRONG_VERSION_NUMBER')) {
    return { kind: 'network', detail: 'The server does not speak https. Its address may begin with http.' };
  }
  // This is how fetch reports a proxy that will not open a tunnel.
  const proxyStatus = /Proxy response \((\d{3})\)/.exec(detail)?.[1];
  if (proxyStatus) {
    return {
      kind: 'network',
      status: Number(proxyStatus),
      intercepted: true,
      detail: 'The proxy opened no connection.',
    };
  }
  return { kind: 'network', detail: networkCause(error, codes, url) ?? detail };
}

/** The system's error codes, in plain words. */
function networkCause(error: unknown, codes: string[], url: URL): string | undefined {
  const has = (...wanted: string[]): boolean => codes.some((code) => wanted.includes(code));
  const cause = causesOf(error).at(-1);
  if (has('ECONNREFUSED')) {
    const port = countAt(cause, 'port');
    const serverPort = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
    return port && port !== serverPort
      ? `The proxy on port ${port} refused the connection.`
      : `Nothing is listening at ${url.host}.`;
  }
  if (has('ENOTFOUND', 'EAI_AGAIN'))
    return `The name ${textAt(cause, 'hostname') ?? url.hostname} could not be looked up.`;
  if (has('ENETUNREACH', 'EHOSTUNREACH', 'ENETDOWN')) return `There is no route to ${url.host}.`;
  if (has('ETIMEDOUT', 'UND_ERR_CONNECT_TIMEOUT')) return `Connecting to ${url.host} timed out.`;
  // fetch keeps a 407 from its caller, and fails with an empty cause.
  if (codes.length === 0 && textAt(cause, 'message') === '')
    return 'A proxy on the way may want you to sign in.';
  if (textAt(cause, 'message') === 'bad port')
    return `Port ${url.port} is reserved for another protocol. Serve on another port.`;
  return undefined;
}

/** The error, then what caused it. A host with several addresses fails with one error for each. */
function causesOf(error: unknown): unknown[] {
  const causes: unknown[] = [];
  let cause = error;
  while (cause && causes.length < MAX_CAUSES) {
    causes.push(cause);
    cause = cause instanceof AggregateError ? cause.errors[0] : valueAt(cause, 'cause');
  }
  return causes;
}

export function deepestMessage(error: unknown): string {
  const messages = causesOf(error).map((cause) => textAt(cause, 'message'));
  return messages.findLast(Boolean) ?? 'The connection failed.';
}
