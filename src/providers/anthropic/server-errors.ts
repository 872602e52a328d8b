/** What a server means by an HTTP error or by an `error` event. Many causes show only in the wording. */
import type { APIError } from '@anthropic-ai/sdk/core/error';
import type { Failure } from '../../core/failure';
import { imageRefusal } from './image-refusals';
import { isObject, limitAt, textAt } from './json';

type Kind = Failure['kind'];

/** Causes are named at the start; what follows may quote the request. */
const EXAMINED_LENGTH = 1000;

/** An `error` event comes after HTTP 200, so its type stands in for a status. */
const STATUS_OF_TYPE = new Map([
  ['invalid_request_error', 400],
  ['exceed_context_size_error', 400],
  ['authentication_error', 401],
  ['billing_error', 402],
  ['permission_error', 403],
  ['not_found_error', 404],
  ['request_too_large', 413],
  ['rate_limit_error', 429],
  ['overloaded_error', 529],
]);

const KIND_OF_STATUS = new Map<number, Kind>([
  [401, 'auth'],
  [402, 'billing'],
  [403, 'permission'],
  [405, 'not-messages-api'],
  [407, 'network'],
  [408, 'server'],
  [409, 'server'],
  [413, 'too-long'],
  [501, 'not-messages-api'],
  [503, 'overloaded'],
  [529, 'overloaded'],
]);

const TOO_LONG =
  /(prompt|input) is too long|exceeds? (the )?(available |maximum )?context|maximum context length/i;
const NO_TOOLS =
  /(not|n't) support (tool|function)|\btools?( use| calling| calls)? (is |are )?(not supported|unsupported)|requires? --jinja/i;
const WORKSPACE = /anthropic-workspace-id|\bworkspace\b.{0,60}not found|access to (the |this )?workspace/i;
const SPEND_LIMIT = /spend(ing)? limit|API usage limits?/i;

/** The first match wins. */
const REFUSED_REQUEST: [RegExp, Kind][] = [
  [TOO_LONG, 'too-long'],
  [SPEND_LIMIT, 'spend-limit'],
  [/credit balance/i, 'billing'],
  [
    /bound to a different conversation|\bsignature\b|thinking`? blocks?\b.{0,80}cannot be modified/i,
    'signature',
  ],
  [/invalid `?data`? in `?redacted_thinking/i, 'signature'],
  [/cache_control|prompt caching/i, 'cache-refused'],
  [NO_TOOLS, 'tools-refused'],
  [
    /^(tools|tool_choice): extra inputs|(unknown|unsupported) (field|param\w*):? \W?tool(s|_choice)\b/i,
    'tools-refused',
  ],
];

/** llama.cpp and Ollama report these faults of the request as faults of their own. */
const DISGUISED_AS_SERVER_FAULT: [RegExp, Kind][] = [
  [TOO_LONG, 'too-long'],
  [NO_TOOLS, 'tools-refused'],
];

const NAMED_LIMITS = [
  /> (\d{1,9}) maximum/,
  /context size \((\d{1,9}) tokens\)/,
  /maximum context length is (\d{1,9})/,
  /context limit: \d{1,9} \+ \d{1,9} > (\d{1,9})/,
];

export function serverFailure(error: APIError): Failure {
  const { status, headers } = error;
  if (status !== undefined && status >= 300 && status < 400) {
    return { kind: 'redirect', status, detail: redirectDetail(headers) };
  }
  const detail = wordsOf(error);
  const words = detail.slice(0, EXAMINED_LENGTH);
  const kind = kindOf(error, words);
  // Local servers and gateways refuse images with a 404, a 413 or a 500 too.
  const mayBeImages = status === 413 || ['invalid', 'server', 'not-found', 'not-messages-api'].includes(kind);
  const mayBeWorkspace = ['invalid', 'permission', 'not-found'].includes(kind);
  return {
    kind,
    detail,
    status,
    retryAfterMs: retryAfterMs(headers),
    limit: kind === 'too-long' ? namedLimit(error.error, words) : undefined,
    intercepted: isIntercepted(error, words) || undefined,
    needsWorkspace: (mayBeWorkspace && WORKSPACE.test(words)) || undefined,
    ...(mayBeImages && imageRefusal(words)),
  };
}

/** An API refuses in JSON, or at least speaks of the key. */
function isIntercepted(error: APIError, words: string): boolean {
  if (error.status === 407) return true;
  if (error.status !== 401 && error.status !== 403) return false;
  if (isWebPage(error)) return true;
  if (error.status === 401)
    return /^(basic|negotiate|ntlm)\b/i.test(error.headers?.get('www-authenticate') ?? '');
  return !isObject(error.error) && !/\b(key|token|auth\w*)\b/i.test(words);
}

function isWebPage({ status, headers, error: body, message }: APIError): boolean {
  if (status === undefined || isObject(body)) return false;
  return (headers?.get('content-type') ?? '').includes('html') || /<(!doctype|html)\b/i.test(message);
}

/** True of Anthropic's error body, and not of the one that OpenAI-style routes give. */
export function hasMessagesApiBody(error: APIError): boolean {
  return textAt(error.error, 'type') === 'error';
}

function kindOf(error: APIError, words: string): Kind {
  const type = textAt(error.error, 'error', 'type') ?? textAt(error.error, 'type') ?? '';
  const status = error.status ?? STATUS_OF_TYPE.get(type) ?? 500;
  if (error.errorCode?.includes('spend_limit')) return 'spend-limit';
  if (type === 'exceed_context_size_error') return 'too-long';
  if (status === 429) return 'rate-limit';
  if (status === 404) {
    return hasMessagesApiBody(error) || /\bmodel\b/i.test(words) ? 'not-found' : 'not-messages-api';
  }
  const kind = KIND_OF_STATUS.get(status);
  if (kind) return kind;
  if (status >= 500) return firstMatch(DISGUISED_AS_SERVER_FAULT, words) ?? 'server';
  return firstMatch(REFUSED_REQUEST, words) ?? 'invalid';
}

function firstMatch(rules: [RegExp, Kind][], words: string): Kind | undefined {
  return rules.find(([pattern]) => pattern.test(words))?.[1];
}

function wordsOf(error: APIError): string {
  const body: unknown = error.error;
  const words =
    textAt(body, 'error', 'message') ??
    textAt(body, 'error') ??
    textAt(body, 'message') ??
    textAt(body, 'detail');
  if (words) return words;
  return isWebPage(error) ? 'The answer was a web page.' : error.message;
}

function namedLimit(body: unknown, words: string): number | undefined {
  const digits = NAMED_LIMITS.map((pattern) => pattern.exec(words)?.[1]).find(Boolean);
  return limitAt(body, 'error', 'n_ctx') ?? (Number(digits) || undefined);
}

function redirectDetail(headers: Headers | undefined): string {
  const location = headers?.get('location') ?? '';
  // The rest of the address may hold a sign-in token.
  const target = URL.canParse(location) ? new URL(location).origin : 'another address';
  return `The server points to ${target}.`;
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const milliseconds = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  const value = headers?.get('retry-after') ?? '';
  const waits = [milliseconds, Number.parseFloat(value) * 1000, Date.parse(value) - Date.now()];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.round(wait));
}
