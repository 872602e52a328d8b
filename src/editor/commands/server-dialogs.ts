/** Connect's questions about the server and its key. */
import * as vscode from 'vscode';
import {
  ANTHROPIC_ADDRESS,
  type Endpoint,
  OPENAI_ADDRESS,
  PROJECT,
  type Provider,
  REGION,
  serverName,
  usualAddress,
} from '../../core/endpoint';
import type { ModelInfo } from '../../core/model/api';
import { isLoopback, normaliseAddress } from '../../core/server-address';
import { inert, withoutIcons } from '../notifications';

interface ServerItem extends vscode.QuickPickItem {
  ask(current: Endpoint): Promise<Endpoint | undefined> | Endpoint;
}

const TITLE = 'Connect Cairn';
const HEADER_VALUE = /^[\x21-\x7e]*$/;

const RESOURCE = 'YOUR-RESOURCE';

const SERVERS: ServerItem[] = [
  {
    label: 'Anthropic',
    description: 'with an API key',
    ask: () => ({ provider: 'anthropic', baseUrl: ANTHROPIC_ADDRESS }),
  },
  named('OpenAI', OPENAI_ADDRESS),
  named('Gemini', 'https://generativelanguage.googleapis.com/v1beta/openai'),
  named('OpenRouter', 'https://openrouter.ai/api/v1'),
  named('Azure OpenAI', `https://${RESOURCE}.openai.azure.com/openai/v1`),
  named('Ollama', 'http://localhost:11434/v1'),
  named('LM Studio', 'http://localhost:1234/v1'),
  {
    label: 'Another server',
    description: 'llama.cpp, a gateway: anything that speaks the Messages API',
    ask: (current) => askForAddress('anthropic', current, 'http://localhost:11434'),
  },
  {
    label: 'OpenAI-compatible server',
    description: 'DeepSeek, Mistral, vLLM, a gateway: anything with chat completions',
    ask: (current) => askForAddress('openai', current, 'http://localhost:1234/v1'),
  },
  { label: 'Amazon Bedrock', description: 'Claude, with an API key or your AWS profile', ask: askForBedrock },
  { label: 'Google Vertex AI', description: 'Claude, with your gcloud login', ask: askForVertex },
  {
    label: 'Microsoft Foundry',
    description: 'Claude, with an API key or your Microsoft account',
    ask: askForFoundry,
  },
];

const KEY_QUESTIONS: Partial<Record<Provider, string>> = {
  bedrock: 'Your Bedrock API key. Leave it empty to use your AWS credentials.',
  vertex: 'Leave this empty to use your gcloud login, or give an access token.',
  foundry: "The resource's API key. Leave it empty to sign in with Microsoft.",
};

/** After a failed Connect, the address is there to be corrected. */
const lastTyped = new Map<Provider, string>();

export async function askForServer(
  current: Endpoint,
  editorModel?: ModelInfo,
): Promise<Endpoint | undefined> {
  const editors: ServerItem | undefined = editorModel && {
    label: "The editor's own models",
    description: withoutIcons(`no key needed; begins with ${editorModel.name ?? editorModel.id}`),
    ask: () => ({ provider: 'vscode', baseUrl: '' }),
  };
  const items = editors ? [editors, ...SERVERS] : SERVERS;
  return (await vscode.window.showQuickPick(items, { title: TITLE, placeHolder: 'Choose a server' }))?.ask(
    current,
  );
}

function named(label: string, address: string): ServerItem {
  return {
    label,
    description: address.split('/')[2],
    ask: (current) => askForAddress('openai', current, address, address),
  };
}

async function askForAddress(
  provider: Provider,
  current: Endpoint,
  example: string,
  filledIn?: string,
): Promise<Endpoint | undefined> {
  const isInUse = current.provider === provider && current.baseUrl !== ANTHROPIC_ADDRESS;
  const typed = await askForText({
    prompt: "The server's address",
    placeHolder: example,
    value: filledIn ?? lastTyped.get(provider) ?? (isInUse ? current.baseUrl : ''),
    validateInput: (text) =>
      text.includes(RESOURCE)
        ? `Put your resource's name in place of ${RESOURCE}.`
        : normaliseAddress(text)
          ? undefined
          : 'Enter an http or https address, with no user name, password or query.',
  });
  if (typed) lastTyped.set(provider, typed);
  const baseUrl = typed && normaliseAddress(typed, provider);
  return baseUrl ? { provider, baseUrl } : undefined;
}

async function askForBedrock(current: Endpoint): Promise<Endpoint | undefined> {
  const place = await askForRegion('bedrock', current, 'us-east-1');
  if (!place) return undefined;
  const profile = await askForText({
    prompt: 'The AWS profile. Leave it empty to use an API key or your default credentials.',
    value: current.profile,
  });
  return profile === undefined ? undefined : { ...place, profile };
}

async function askForVertex(current: Endpoint): Promise<Endpoint | undefined> {
  const project = await askForText({
    prompt: "The Google Cloud project's ID",
    value: current.project,
    validateInput: (text) =>
      text.trim() && PROJECT.test(text.trim()) ? undefined : 'Enter an ID such as my-project.',
  });
  const place = project && (await askForRegion('vertex', current, 'global'));
  return place ? { ...place, project } : undefined;
}

async function askForRegion(
  provider: Provider,
  current: Endpoint,
  usual: string,
): Promise<Endpoint | undefined> {
  const earlier = current.provider === provider ? current : undefined;
  const region = await askForText({
    prompt: 'The region',
    value: earlier?.region ?? usual,
    validateInput: (text) =>
      text.trim() && REGION.test(text.trim()) ? undefined : `Enter a region such as ${usual}.`,
  });
  if (!region) return undefined;
  // An address that the user has put into the settings stays with its region.
  return {
    provider,
    region,
    baseUrl: earlier?.region === region ? earlier.baseUrl : usualAddress(provider, region),
  };
}

async function askForFoundry(current: Endpoint): Promise<Endpoint | undefined> {
  const addressOf = (text: string): string | undefined =>
    normaliseAddress(/^[\w-]+$/.test(text) ? `https://${text}.services.ai.azure.com/anthropic` : text);
  const typed = await askForText({
    prompt: "The Foundry resource's name, or its address",
    value: current.provider === 'foundry' ? current.baseUrl : '',
    validateInput: (text) => (addressOf(text.trim()) ? undefined : 'Enter a name or an https address.'),
  });
  const baseUrl = typed && addressOf(typed);
  return baseUrl ? { provider: 'foundry', baseUrl } : undefined;
}

export function askForKey(endpoint: Endpoint, problem?: string): Promise<string | undefined> {
  const { baseUrl, provider } = endpoint;
  const isAnthropic = baseUrl === ANTHROPIC_ADDRESS;
  const caution =
    baseUrl.startsWith('http:') && !isLoopback(baseUrl) ? ' This address is not encrypted.' : '';
  const question =
    KEY_QUESTIONS[provider] ??
    `The API key for ${serverName(endpoint)}${problem ? '' : ', if it needs one'}.`;
  return askForText({
    prompt: afterProblem(problem, isAnthropic ? 'Your Anthropic API key' : `${question}${caution}`),
    password: true,
    validateInput: (text) => {
      if (isAnthropic && !text.trim()) return 'Enter a key.';
      return HEADER_VALUE.test(text.trim())
        ? undefined
        : 'A key has no spaces or special characters inside it.';
    },
  });
}

export function askForWorkspaceId(problem: string): Promise<string | undefined> {
  return askForText({
    prompt: afterProblem(problem, 'The workspace ID, from Settings > Workspaces in the Claude Console'),
    placeHolder: 'wrkspc_…',
    validateInput: (text) =>
      text.trim() && HEADER_VALUE.test(text.trim()) ? undefined : 'Enter an ID, with no spaces inside it.',
  });
}

export async function askForText(options: vscode.InputBoxOptions): Promise<string | undefined> {
  return (await vscode.window.showInputBox({ title: TITLE, ignoreFocusOut: true, ...options }))?.trim();
}

/** A prompt renders links, and `problem` quotes the server. */
export function afterProblem(problem: string | undefined, question: string): string {
  return problem ? `${inert(problem)} ${question}` : question;
}
