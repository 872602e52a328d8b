/** The one place that words a failure: its cause, and the way out. */
import { isCloud } from '../../core/endpoint';
import type { Failure } from '../../core/failure';
import type { Alert } from '../../protocol/view';

const RETRY = { action: 'retry', label: 'Retry' } as const;
const CONNECT = { action: 'connect', label: 'Connect' } as const;
const SELECT_MODEL = { action: 'selectModel', label: 'Select Model' } as const;
const SETTINGS = { action: 'settings', label: 'Open Settings' } as const;
const SHOW_CONTEXT = { action: 'context', label: 'Show Context' } as const;
const NEW = { action: 'new', label: 'New Conversation' } as const;

interface Wording {
  cause: string;
  wayOut?: string;
  buttons: Alert['buttons'];
}

const WORDING: Record<Failure['kind'], Wording> = {
  'rate-limit': {
    cause: "The server's rate limit was reached",
    wayOut: 'Wait a little, then retry.',
    buttons: [RETRY],
  },
  overloaded: { cause: 'The server is overloaded', wayOut: 'Wait a little, then retry.', buttons: [RETRY] },
  server: { cause: 'The server had an error', buttons: [RETRY] },
  cut: { cause: 'The connection broke before the reply ended', buttons: [RETRY] },
  endless: { cause: 'The reply did not end, so Cairn stopped it', buttons: [RETRY] },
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
    wayOut: 'Check that it is running, and check its address, the network and any proxy.',
    buttons: [CONNECT, RETRY],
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
    wayOut: 'Send a shorter message, unpin messages, or choose a model with a larger window.',
    buttons: [SHOW_CONTEXT, SELECT_MODEL, NEW, RETRY],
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
  'effort-refused': {
    cause: 'The server refused the level of effort',
    wayOut: 'Set cairn.effort to "default".',
    buttons: [SETTINGS, RETRY],
  },
};

/** Where a provider's cause or way out is not that of a Messages server. */
const WORDING_BY_PROVIDER = new Map<string, Partial<Wording>>([
  [
    'anthropic not-messages-api',
    { wayOut: 'Check its address, or connect to it as an OpenAI-compatible server.' },
  ],
  ['openai not-messages-api', { cause: 'The server has no chat completions at this address' }],
  [
    'vscode auth',
    {
      cause: 'The editor did not let Cairn use this model',
      wayOut: 'Retry and allow it, or look under Accounts, Manage Language Model Access.',
      buttons: [SELECT_MODEL, RETRY],
    },
  ],
  [
    'vscode not-found',
    { cause: 'The model was not found', wayOut: 'Sign in to its extension, or choose another model.' },
  ],
  [
    'vscode spend-limit',
    {
      cause: "The model's quota is used up, or the request was blocked",
      wayOut: 'Choose another model, or retry later.',
      buttons: [SELECT_MODEL, RETRY],
    },
  ],
]);

const SIGN_IN = new Map([
  ['bedrock', 'Sign in with "aws sso login" or "aws configure", or connect with a Bedrock API key.'],
  ['vertex', 'Sign in with "gcloud auth application-default login".'],
  ['foundry', "Retry and sign in to Microsoft, or connect with the resource's API key."],
]);

const INTERCEPTED: Wording = {
  cause: 'A proxy or a firewall in front of the server blocked the request',
  wayOut: 'Check the address, the VPN and http.proxy, or ask whoever runs the network.',
  buttons: [CONNECT, RETRY],
};
const NEEDS_WORKSPACE: Wording = {
  cause: 'The API key needs the ID of a workspace that it may use',
  wayOut: 'Connect again, and give the ID.',
  buttons: [CONNECT, RETRY],
};
const KEYLESS: Wording = {
  cause: 'The server wants an API key, and none was sent',
  wayOut: 'Connect, and give a key.',
  buttons: [CONNECT, RETRY],
};
const TOO_MANY_IMAGES: Wording = {
  cause: 'The request holds more images than the server takes',
  wayOut: 'Leave out or unpin messages that hold images.',
  buttons: [SHOW_CONTEXT, RETRY],
};
const NO_IMAGES: Wording = {
  cause: 'This model takes no images',
  wayOut: 'Choose another model, or leave out the messages that hold images.',
  buttons: [SELECT_MODEL, RETRY],
};

/** The network library's words for a broken connection, which add nothing. */
const BARE_CUT = /^(aborted|terminated|other side closed|socket hang up)$/;

export const INTERRUPTED: Alert = { text: 'The reply was interrupted before it ended.', buttons: [RETRY] };

/** The cause alone, as a sentence. */
export function causeOf(failure: Failure): string {
  return `${wordingOf(failure).cause}${failure.status ? ` (${failure.status})` : ''}.`;
}

/** The cause and the server's own words. */
export function causeAndDetail(failure: Failure): string {
  // Asked without a key, servers still call it invalid.
  const detail =
    (wordingOf(failure) === KEYLESS && failure.kind === 'auth') || BARE_CUT.test(failure.detail)
      ? ''
      : withoutStatus(failure);
  return `${causeOf(failure)} ${detail.replace(/[^.!?]$/, '$&.')}`.trimEnd();
}

/** The cause has named the status, and the SDK and the server may each repeat it. */
function withoutStatus({ detail, status }: Failure): string {
  return detail.trim().replace(new RegExp(`^(?:${status} )+(?=[a-z])`, 'i'), '');
}

/** The cause, the server's own words, and the way out. */
export function describeFailure(failure: Failure): string {
  const { retryAfterMs } = failure;
  const wayOut =
    retryAfterMs && ['rate-limit', 'overloaded', 'server'].includes(failure.kind)
      ? `The server asked for a wait of ${formatWait(retryAfterMs)}. Retry after that.`
      : wordingOf(failure).wayOut;
  return [causeAndDetail(failure), wayOut].filter(Boolean).join(' ');
}

export function alertFor(failure: Failure): Alert {
  return { text: describeFailure(failure), buttons: wordingOf(failure).buttons };
}

function wordingOf(failure: Failure): Wording {
  if (failure.intercepted) return INTERCEPTED;
  if (failure.needsWorkspace) return NEEDS_WORKSPACE;
  const { provider = 'anthropic', kind } = failure;
  const own = WORDING_BY_PROVIDER.get(`${provider} ${kind}`);
  if (own) return { ...WORDING[kind], ...own };
  if (failure.keyless && isCloud(provider))
    return {
      cause: "The cloud's login is missing or was not accepted",
      wayOut: SIGN_IN.get(provider),
      buttons: [CONNECT, RETRY],
    };
  if (failure.keyless) return KEYLESS;
  if (failure.tooMany) return TOO_MANY_IMAGES;
  if (failure.unsupported) return NO_IMAGES;
  return WORDING[failure.kind];
}

/** Rounded up, so that a retry after it is never early. */
function formatWait(ms: number): string {
  const counted = (count: number, unit: string): string[] =>
    count ? [`${count} ${unit}${count === 1 ? '' : 's'}`] : [];
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return counted(seconds, 'second').join('');
  const minutes = Math.ceil(seconds / 60);
  return [...counted(Math.floor(minutes / 60), 'hour'), ...counted(minutes % 60, 'minute')].join(' ');
}
