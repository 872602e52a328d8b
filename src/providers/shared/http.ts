/** Sends requests to one server, and never follows it elsewhere. */
import type { ServerAnswer, ServerAccess } from '../../chat/ports/model-server';
import type { Failure } from '../../core/failure';
import { connectionFailure, FailureError, ServerError, toFailure } from './failures';
import { parseJson } from './json';
import { patientFetch } from './patient-fetch';

/** Only here can a request do without the editor's `fetch`, which applies the user's proxy. */
const NEVER_PROXIED = /^http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?\//;
const HEADER_TEXT = /^[\x20-\x7e]+$/;
const QUESTION_TIMEOUT_MS = 10_000;

/** Gets JSON from an address, or with a `body` posts to it. */
export type FetchJson = (url: string, body?: object) => Promise<unknown>;

export function bearer(key: string | undefined): Record<string, string> {
  return key ? { authorization: `Bearer ${checkedKey(key)}` } : {};
}

/** The error that a bad header causes would quote the key. */
export function checkedKey(key: string): string {
  if (HEADER_TEXT.test(key)) return key;
  throw new FailureError({ kind: 'auth', detail: 'The key holds a character that no key can have.' });
}

export async function send(address: string, init: RequestInit): Promise<Response> {
  try {
    if (init.method === 'POST' && NEVER_PROXIED.test(address)) return await patientFetch(address, init);
    // Looked up on each call: VS Code replaces the global to apply its proxy and certificate settings.
    return await globalThis.fetch(address, { ...init, redirect: 'manual' });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    throw new FailureError(connectionFailure(error, new URL(address)));
  }
}

/** Throws unless the status is one of success. */
export async function request(
  address: string,
  headers: Record<string, string>,
  body: object | undefined,
  signal: AbortSignal,
): Promise<Response> {
  const response = await send(address, {
    signal,
    headers: { ...headers, ...(body && { 'content-type': 'application/json' }) },
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  if (response.ok) return response;
  const { status } = response;
  const text = await response.text();
  const message = text.trim() || `Status ${status}, with no reason given.`;
  throw new ServerError({ status, headers: response.headers, body: parseJson(text), message });
}

export function jsonFetcher(headers: () => Record<string, string>, signal: AbortSignal): FetchJson {
  return async (address, body) => (await request(address, headers(), body, signal)).json();
}

/** Puts a question about models to a server. One deadline covers all the requests that it takes. */
export async function ask<Value>(
  access: ServerAccess,
  question: (deadline: AbortSignal) => Promise<Value>,
  signal?: AbortSignal,
  timeoutMs = Infinity,
): Promise<ServerAnswer<Value>> {
  const deadline = new AbortController();
  const giveUp = (): void => deadline.abort();
  const timer = setTimeout(giveUp, Math.min(QUESTION_TIMEOUT_MS, timeoutMs));
  signal?.addEventListener('abort', giveUp);
  if (signal?.aborted) giveUp();
  try {
    const value = await question(deadline.signal);
    deadline.signal.throwIfAborted();
    return { ok: true, value };
  } catch (error) {
    const failure: Failure = deadline.signal.aborted
      ? { kind: 'silent', detail: 'The server did not answer in time.' }
      : toFailure(error, access);
    return { ok: false, failure };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}
