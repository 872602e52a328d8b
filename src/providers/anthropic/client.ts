/** Sends a Messages request through an SDK client, which talks to one server whatever the environment says. */
import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import { APIConnectionError, APIError } from '@anthropic-ai/sdk/core/error';
import { deepestMessage, FailureError, ServerError } from '../shared/failures';
import { send } from '../shared/http';
import { API_VERSION } from './api-version';

/** The SDK's other headers describe the user's machine, which the server has no need to know. */
const SENT_HEADERS = ['accept', 'content-type', 'user-agent'];
/** The longest that a timer can wait. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const NO_LOGIN = /^Failed to (resolve AWS|acquire Google OAuth) credentials/;

type CommonOptions = Pick<
  ClientOptions,
  'maxRetries' | 'timeout' | 'logLevel' | 'openTelemetry' | 'webhookKey' | 'middleware' | 'fetch'
> & { baseURL: string };

/** The SDK's request keeps no credentials but `ownHeaders`. A cloud's client adds its signature after that. */
export function clientOptions(
  baseUrl: string,
  ownHeaders: (made: Headers) => Record<string, string>,
): CommonOptions {
  return {
    baseURL: baseUrl,
    webhookKey: null,
    maxRetries: 0,
    timeout: NO_TIMEOUT_MS,
    logLevel: 'off',
    openTelemetry: false,
    middleware: [
      (request, next) => {
        const made = new Headers(request.headers);
        const kept = Object.fromEntries([...made].filter(([name]) => SENT_HEADERS.includes(name)));
        const headers = new Headers({
          ...kept,
          'anthropic-version': API_VERSION,
          ...ownHeaders(made),
        });
        return next({ ...request, headers });
      },
    ],
    fetch: (url, init = {}) => send(url instanceof Request ? url.url : url.toString(), init),
  };
}

export function directClient(baseUrl: string, headers: () => Record<string, string>): BaseAnthropic {
  // Without a key of its own the SDK looks for one in variables and profiles. This one is never sent.
  return new BaseAnthropic({ ...clientOptions(baseUrl, headers), apiKey: 'unused' });
}

/** A request that goes nowhere, so that the first real one finds its code compiled. */
export async function rehearse(): Promise<void> {
  const options = { ...clientOptions('http://localhost', () => ({})), apiKey: 'unused' };
  const client = new BaseAnthropic({ ...options, fetch: () => Promise.resolve(new Response('')) });
  await postMessages(client, {}, new AbortController().signal);
}

export async function postMessages(
  client: BaseAnthropic,
  body: object,
  signal: AbortSignal,
): Promise<Response> {
  // No option stops the constructor from putting ANTHROPIC_CUSTOM_HEADERS into this private field.
  delete (client as unknown as { _options: ClientOptions })._options.defaultHeaders;
  try {
    return await client.post('/v1/messages', { body, stream: true, signal }).asResponse();
  } catch (error) {
    if (error instanceof APIConnectionError && NO_LOGIN.test(error.message))
      throw new FailureError({ kind: 'auth', detail: deepestMessage(error) });
    if (!(error instanceof APIError) || error.status === undefined) throw error;
    const { status, headers, error: answer, message } = error as APIError;
    throw new ServerError({ status, headers, body: answer, message });
  }
}
