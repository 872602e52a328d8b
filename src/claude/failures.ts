/** Turns whatever the SDK throws into a failure that names its cause. */
import { APIConnectionError, APIConnectionTimeoutError, APIError } from '@anthropic-ai/sdk/core/error';
import type { Failure } from '../core/failure';
import { excerpt } from '../core/text';
import { textAt, valueAt, withoutUndefined } from './json';
import { serverFailure } from './server-errors';

const MAX_DETAIL_LENGTH = 300;
const MAX_CAUSES = 8;

const CERTIFICATE_CODE = /CERT|UNABLE_TO_VERIFY|UNABLE_TO_GET_ISSUER|INVALID_CA|INVALID_PURPOSE/;
/** The server was there and hung up, as it does on a kept-alive connection that has gone stale. */
const HUNG_UP_CODES = ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'];

/** Carries a failure that is already classified through the SDK. */
export class FailureError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.kind);
  }
}

export function toFailure(error: unknown, key: string | undefined): Failure {
  const failure = classify(error);
  // Before it is shortened, so that no part of an echoed key is left at the cut.
  const detail = key ? failure.detail.replaceAll(key, '[key]') : failure.detail;
  return withoutUndefined({ ...failure, detail: excerpt(detail, MAX_DETAIL_LENGTH).toWellFormed() });
}

function classify(error: unknown): Failure {
  const known = causesOf(error).find((cause) => cause instanceof FailureError);
  if (known) return known.failure;
  if (error instanceof APIConnectionTimeoutError) {
    return { kind: 'silent', detail: 'The server sent nothing for too long.' };
  }
  if (error instanceof APIConnectionError) return { kind: 'cut', detail: deepestMessage(error) };
  if (error instanceof APIError) return serverFailure(error as APIError);
  if (error instanceof SyntaxError) {
    return { kind: 'not-messages-api', detail: 'The server sent something that is not JSON.' };
  }
  return { kind: 'cut', detail: deepestMessage(error) };
}

/** Why `fetch` got no response. */
export function connectionFailure(error: unknown): Failure {
  const codes = causesOf(error).flatMap((cause) => textAt(cause, 'code') ?? []);
  const detail = deepestMessage(error);
  if (codes.some((code) => CERTIFICATE_CODE.test(code))) return { kind: 'certificate', detail };
  if (codes.some((code) => HUNG_UP_CODES.includes(code))) return { kind: 'cut', detail };
  if (codes.some((code) => code.startsWith('HPE_'))) return { kind: 'not-messages-api', detail };
  if (codes.includes('UND_ERR_HEADERS_TIMEOUT')) return { kind: 'silent', detail };
  if (codes.includes('ERR_SSL_WRONG_VERSION_NUMBER')) {
    return { kind: 'network', detail: 'The server does not speak https. Its address may begin with http.' };
  }
  return { kind: 'network', detail };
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

function deepestMessage(error: unknown): string {
  const messages = causesOf(error).map((cause) => textAt(cause, 'message'));
  return messages.findLast(Boolean) ?? 'The connection failed.';
}
