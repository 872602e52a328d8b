/** An SDK client that talks to one server, with one key, whatever the environment says. */
import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import type { ServerAccess } from '../../chat/ports/model-server';
import { connectionFailure, FailureError } from './failures';

/** The SDK's other headers describe the user's machine, which the server has no need to know. */
const SENT_HEADERS = ['accept', 'anthropic-version', 'content-type', 'user-agent'];

const HEADER_TEXT = /^[\x20-\x7e]+$/;

export class AnthropicClient extends BaseAnthropic {
  /** `timeoutMs` bounds the wait for the headers, and then each silence in a stream. */
  constructor(access: ServerAccess, timeoutMs: number) {
    super({
      baseURL: access.baseUrl,
      // Without a key of its own the SDK looks for one in variables and profiles. This one is never sent.
      apiKey: 'unused',
      webhookKey: null,
      maxRetries: 0,
      timeout: timeoutMs,
      streamIdleTimeout: timeoutMs,
      logLevel: 'off',
      openTelemetry: false,
      fetch: (url, init) => send(url, init, access),
    });
    // No option stops the constructor from putting ANTHROPIC_CUSTOM_HEADERS into this private field.
    delete (this as unknown as { _options: ClientOptions })._options.defaultHeaders;
  }
}

async function send(
  url: string | URL | Request,
  init: RequestInit = {},
  access: ServerAccess,
): Promise<Response> {
  const { key, workspaceId } = access;
  const headers = Object.fromEntries(
    [...new Headers(init.headers)].filter(([name]) => SENT_HEADERS.includes(name)),
  );
  if (key) {
    if (!HEADER_TEXT.test(key)) {
      throw new FailureError({ kind: 'auth', detail: 'The key holds a character that no key can have.' });
    }
    headers.authorization = `Bearer ${key}`;
  }
  if (workspaceId) headers['anthropic-workspace-id'] = workspaceId;
  try {
    // Looked up on each call: VS Code replaces the global to apply its proxy and certificate settings.
    return await globalThis.fetch(url, { ...init, headers, redirect: 'manual' });
  } catch (error) {
    if (init.signal?.aborted) throw error;
    // Classified here because the SDK reports a host that cannot be reached as a slow reply.
    throw new FailureError(connectionFailure(error, new URL(url instanceof Request ? url.url : url)));
  }
}
