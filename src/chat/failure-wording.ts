/** The one place that words a failure: its cause, and the way out. */
import type { Failure } from '../core/failure';
import type { Alert } from '../protocol/view';

const RETRY = { action: 'retry', label: 'Retry' } as const;
const CONNECT = { action: 'connect', label: 'Connect' } as const;
const SELECT_MODEL = { action: 'selectModel', label: 'Select Model' } as const;
const SETTINGS = { action: 'settings', label: 'Open Settings' } as const;
const SHOW_CONTEXT = { action: 'context', label: 'Show Context' } as const;
const NEW = { action: 'new', label: 'New Conversation' } as const;

const WORDING: Record<Failure['kind'], { cause: string; wayOut?: string; buttons: Alert['buttons'] }> = {
  'rate-limit': {
    cause: "The server's rate limit was reached",
    wayOut: 'Wait a little, then retry.',
    buttons: [RETRY],
  },
  overloaded: { cause: 'The server is overloaded', wayOut: 'Wait a little, then retry.', buttons: [RETRY] },
  server: { cause: 'The server had an error', buttons: [RETRY] },
  cut: { cause: 'The connection broke before the reply ended', buttons: [RETRY] },
  silent: { cause: 'The server stopped responding', buttons: [RETRY] },
  'not-connected': {
    cause: 'Cairn is not connected to a server',
    wayOut: 'Connect, then retry.',
    buttons: [CONNECT, RETRY],
  },
  auth: {
    cause: 'The server did not accept the API key',
    wayOut: 'Connect with a valid key.',
    buttons: [CONNECT, RETRY],
  },
  billing: {
    cause: 'The account has a billing problem',
    wayOut: 'Check its credit and payment details.',
    buttons: [RETRY],
  },
  permission: {
    cause: 'The API key lacks permission for this request',
    wayOut: 'Choose another model, or connect with another key.',
    buttons: [SELECT_MODEL, CONNECT, RETRY],
  },
  'not-found': {
    cause: 'The model or the address was not found',
    wayOut: 'Choose another model, or check cairn.baseUrl.',
    buttons: [SELECT_MODEL, RETRY],
  },
  'spend-limit': {
    cause: "The account's spend limit was reached",
    wayOut: 'Raise the limit, or wait until it resets.',
    buttons: [RETRY],
  },
  network: {
    cause: 'The server could not be reached',
    wayOut: 'Check the network, the proxy and cairn.baseUrl.',
    buttons: [RETRY],
  },
  certificate: {
    cause: "The server's certificate is not trusted",
    wayOut: "Add its authority to the system's certificates, or check cairn.baseUrl.",
    buttons: [RETRY],
  },
  redirect: {
    cause: 'The server answered with a redirect, which Cairn never follows',
    wayOut: 'Connect to the final address.',
    buttons: [CONNECT, RETRY],
  },
  'not-messages-api': {
    cause: 'The server does not speak the Messages API',
    wayOut: 'Check its address.',
    buttons: [CONNECT, RETRY],
  },
  invalid: {
    cause: 'The server refused the request',
    wayOut: 'If one message is the cause, leave it out.',
    buttons: [SHOW_CONTEXT, RETRY],
  },
  'over-budget': { cause: 'The request was over the budget, and was not sent', buttons: [SETTINGS, RETRY] },
  'too-long': {
    cause: 'The server finds the request too long, and trimming did not help',
    wayOut: 'Unpin messages, lower cairn.context.maxTokens or start a new conversation.',
    buttons: [SHOW_CONTEXT, NEW, RETRY],
  },
  signature: { cause: "The server refused the model's earlier thinking", buttons: [RETRY] },
  image: {
    cause: 'The server refused an image',
    wayOut: 'Leave out or unpin the message that holds it.',
    buttons: [RETRY],
  },
  'cache-refused': {
    cause: 'The server refused prompt caching',
    wayOut: 'Turn cairn.cache off.',
    buttons: [SETTINGS, RETRY],
  },
  'tools-refused': {
    cause: 'The server refused the tools',
    wayOut: 'Choose another model.',
    buttons: [SELECT_MODEL, RETRY],
  },
};

export const INTERRUPTED: Alert = { text: 'The reply was interrupted before it ended.', buttons: [RETRY] };

/** The cause alone, as a sentence. */
export function causeOf({ kind, status }: Failure): string {
  return `${WORDING[kind].cause}${status ? ` (${status})` : ''}.`;
}

/** The cause, the server's own words, and the way out. */
export function describeFailure(failure: Failure): string {
  const detail = failure.detail.trim().replace(/[^.!?]$/, '$&.');
  return [causeOf(failure), detail, WORDING[failure.kind].wayOut].filter(Boolean).join(' ');
}

export function alertFor(failure: Failure): Alert {
  return { text: describeFailure(failure), buttons: WORDING[failure.kind].buttons };
}
