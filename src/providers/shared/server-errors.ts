/** What a server means by an HTTP error or by an `error` event. Many causes show only in the wording. */
import type { Failure } from '../../core/failure';
import { imageRefusal } from './image-refusals';
import { isObject, limitAt, parseJson, textAt } from './json';

type FailureKind = Failure['kind'];

export interface ErrorAnswer {
  /** Absent for an error within a stream. */
  status?: number;
  headers?: Headers;
  /** Parsed, if it is JSON. */
  body?: unknown;
  /** The answer as text, for when the body names no message. */
  message: string;
}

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
  // Bedrock's.
  ['validationException', 400],
  ['throttlingException', 429],
  ['serviceUnavailableException', 503],
]);

const KIND_OF_STATUS = new Map<number, FailureKind>([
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
  /(prompt|input) (is )?too long|(exceeds?|longer than) (the )?(available |maximum |max )?(context|model length)|maximum context length|context_length_exceeded|greater than (the context length|max_model_len)|exceeds (the )?token limit|(prompt|input) token count.{0,30}exceeds|maximum prompt length|loaded with (a )?context length of only/i;
const NO_TOOLS =
  /(not|n't) support (tool|function)|\btools?( use| calling| calls)? (is |are )?(not supported|unsupported)|requires? --(jinja|enable-auto-tool-choice|tool-call-parser)|no endpoints found that support tool/i;
const NO_EFFORT =
  /\b(output_config|reasoning[_. ]effort|effort (level|parameter)|invalid reasoning value)|not support (thinking|reasoning|effort)/i;
const NO_CREDIT = /credit balance|insufficient[_ ](quota|credits|balance)|exceeded your current quota/i;
/** AWS refuses a bad key or login with 403. */
const BAD_CREDENTIALS =
  /security token.{0,40}(invalid|expired)|signature we calculated|api key.{0,30}(valid|format|expired)|bearer token has expired/i;
const WORKSPACE = /anthropic-workspace-id|\bworkspace\b.{0,60}not found|access to (the |this )?workspace/i;
const SPEND_LIMIT = /spend(ing)? limit|API usage limits?|budget has been exceeded/i;
/** Some services refuse a bad key with 400. */
const BAD_KEY =
  /\b(invalid|incorrect|pass a valid) api[ _-]?key|api[ _-]?key (is )?(not valid|invalid|expired)/i;

/** The first match wins. */
const REFUSED_REQUEST: [RegExp, FailureKind][] = [
  [TOO_LONG, 'too-long'],
  [BAD_KEY, 'auth'],
  [SPEND_LIMIT, 'spend-limit'],
  [NO_CREDIT, 'billing'],
  [
    /model identifier is invalid|not a valid model|invalid model(?! \w)|invalid model (name|id)/i,
    'not-found',
  ],
  [
    /bound to a different conversation|\bsignature\b|thinking`? blocks?\b.{0,80}cannot be modified/i,
    'signature',
  ],
  [/invalid `?data`? in `?redacted_thinking|encrypted content.{0,80}could not be/i, 'signature'],
  [/cache_control|prompt caching/i, 'cache-refused'],
  [NO_TOOLS, 'tools-refused'],
  [NO_EFFORT, 'effort-refused'],
  [
    /^(tools|tool_choice): extra inputs|(unknown|unsupported) (field|param\w*):? \W?tool(s|_choice)\b/i,
    'tools-refused',
  ],
];

/** llama.cpp and Ollama report these faults of the request as faults of their own. */
const DISGUISED_AS_SERVER_FAULT: [RegExp, FailureKind][] = [
  [TOO_LONG, 'too-long'],
  [NO_TOOLS, 'tools-refused'],
];

const NAMED_LIMITS = [
  /> (\d{1,9}) maximum/,
  /context size \((\d{1,9}) tokens\)/,
  /maximum (?:context|prompt) length is (\d{1,9})/,
  /(\d{1,9}) maximum context length/,
  /tokens allowed \((\d{1,9})\)/,
  /context limit: \d{1,9} \+ \d{1,9} > (\d{1,9})/,
  /(?:context length|model length|max_model_len|limit of)[a-z_ =(:]{0,30}(\d{3,9})/i,
];

const SPEAKS_OF_OUTPUT =
  /max_(completion_|output_)?tokens|in the (completion|output)|(output|completion) tokens|for the completion/i;
const NAMED_OUTPUT_LIMITS = [
  /max_tokens: \d{1,9} > (\d{1,9})/,
  /maximum tokens you requested exceeds the model limit of (\d{1,9})/,
  /at most (\d{1,9}) (?:completion|output) tokens/,
  /range of max_tokens (?:is|should be) \[1, ?(\d{1,9})\]/i,
  /max_(?:completion_)?tokens.{0,40}less than or equal to \W?(\d{1,9})/,
];
/** What is asked for of a window that the reply must share with the request. A trim leaves this much. */
const OUTPUT_SHARE = 0.2;

export function serverFailure(error: ErrorAnswer): Failure {
  const { status, headers } = error;
  if (status !== undefined && status >= 300 && status < 400) {
    return { kind: 'redirect', status, detail: redirectDetail(headers) };
  }
  const detail = wordsOf(error);
  const words = detail.slice(0, EXAMINED_LENGTH);
  const maxOutput = firstNumber(NAMED_OUTPUT_LIMITS, words);
  if (maxOutput) return { kind: 'too-long', detail, status, maxOutput };
  // Waiting does not help a request that is larger than a minute's quota.
  const quota = Number(/request too large.*\bLimit:? (\d{1,9}), Requested/i.exec(words)?.[1]);
  if (quota)
    return { kind: 'too-long', detail, status, limit: quota, maxOutput: Math.ceil(quota * OUTPUT_SHARE) };
  const kind = kindOf(error, words);
  const limit =
    kind === 'too-long'
      ? (limitAt(error.body, 'error', 'n_ctx') ?? firstNumber(NAMED_LIMITS, words))
      : undefined;
  // Local servers and gateways refuse images with a 404, a 413 or a 500 too.
  const mayBeImages = status === 413 || ['invalid', 'server', 'not-found', 'not-messages-api'].includes(kind);
  const mayBeWorkspace = ['invalid', 'permission', 'not-found'].includes(kind);
  return {
    kind,
    detail,
    status,
    retryAfterMs: retryAfterMs(headers),
    limit,
    maxOutput: limit && SPEAKS_OF_OUTPUT.test(words) ? Math.ceil(limit * OUTPUT_SHARE) : undefined,
    intercepted: isIntercepted(error, words) || undefined,
    needsWorkspace: (mayBeWorkspace && WORKSPACE.test(words)) || undefined,
    ...(mayBeImages && imageRefusal(words)),
  };
}

/** An API refuses in JSON, or at least speaks of the key. */
function isIntercepted(error: ErrorAnswer, words: string): boolean {
  if (error.status === 407) return true;
  if (error.status !== 401 && error.status !== 403) return false;
  if (isWebPage(error)) return true;
  if (error.status === 401)
    return /^(basic|negotiate|ntlm)\b/i.test(error.headers?.get('www-authenticate') ?? '');
  return typeof error.body !== 'object' && !/\b(key|token|auth\w*)\b/i.test(words);
}

function isWebPage({ status, headers, body, message }: ErrorAnswer): boolean {
  if (status === undefined || isObject(body)) return false;
  return (headers?.get('content-type') ?? '').includes('html') || /<(!doctype|html)\b/i.test(message);
}

/** True of Anthropic's error body, and not of the one that OpenAI-style routes give. */
export function hasMessagesApiBody(error: ErrorAnswer): boolean {
  return textAt(error.body, 'type') === 'error';
}

function kindOf(error: ErrorAnswer, words: string): FailureKind {
  const type = textAt(error.body, 'error', 'type') ?? textAt(error.body, 'type') ?? '';
  const status = error.status ?? statusInBody(error.body) ?? STATUS_OF_TYPE.get(type) ?? 500;
  const code = textAt(error.body, 'error', 'details', 'error_code') ?? textAt(error.body, 'error', 'code');
  if (code?.includes('spend_limit')) return 'spend-limit';
  if (code === 'insufficient_quota') return 'billing';
  if (code === 'context_length_exceeded') return 'too-long';
  if (status === 403 && BAD_CREDENTIALS.test(words)) return 'auth';
  if (type === 'exceed_context_size_error') return 'too-long';
  if (status === 429) return 'rate-limit';
  if (status === 404) {
    if (NO_TOOLS.test(words)) return 'tools-refused';
    return hasMessagesApiBody(error) || /\b(model|deployment)\b/i.test(words)
      ? 'not-found'
      : 'not-messages-api';
  }
  const kind = KIND_OF_STATUS.get(status);
  if (kind) return kind;
  if (status >= 500) return firstMatch(DISGUISED_AS_SERVER_FAULT, words) ?? 'server';
  return firstMatch(REFUSED_REQUEST, words) ?? 'invalid';
}

/** OpenRouter and llama.cpp put one into an error event. Others have codes of their own there. */
function statusInBody(body: unknown): number | undefined {
  const code = limitAt(body, 'error', 'code');
  return code && code >= 400 && code < 600 ? code : undefined;
}

function firstMatch(rules: [RegExp, FailureKind][], words: string): FailureKind | undefined {
  return rules.find(([pattern]) => pattern.test(words))?.[1];
}

function wordsOf(error: ErrorAnswer): string {
  // Google wraps its error in a list.
  const body: unknown = Array.isArray(error.body) ? error.body[0] : error.body;
  // OpenRouter passes on the cause in the words of the model's maker.
  const raw = textAt(body, 'error', 'metadata', 'raw');
  if (raw) return wordsOf({ body: parseJson(raw), message: raw });
  const words =
    textAt(body, 'error', 'message') ??
    textAt(body, 'error') ??
    textAt(body, 'message') ??
    textAt(body, 'Message') ??
    textAt(body, 'detail');
  if (words) return words;
  return isWebPage(error) ? 'The answer was a web page.' : error.message;
}

function firstNumber(patterns: RegExp[], words: string): number | undefined {
  return Number(patterns.map((pattern) => pattern.exec(words)?.[1]).find(Boolean)) || undefined;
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
