/** Where requests go: a provider and its address. */
import { fingerprint } from './fingerprint';

export const PROVIDERS = ['anthropic', 'openai', 'vscode', 'bedrock', 'vertex', 'foundry'] as const;
export type Provider = (typeof PROVIDERS)[number];

/** The default of `cairn.baseUrl`. With any other provider it stands for that one's usual address. */
export const ANTHROPIC_ADDRESS = 'https://api.anthropic.com';
export const OPENAI_ADDRESS = 'https://api.openai.com/v1';

/** These become part of an address, so they hold nothing that could lead to another host. */
export const REGION = /^[a-z\d-]*$/;
export const PROJECT = /^[\w.:-]*$/;

export interface Endpoint {
  provider: Provider;
  /** Empty for the editor's models, and for Foundry until it is given a resource. */
  baseUrl: string;
  /** Of Bedrock and Vertex. */
  region?: string;
  /** Of Vertex. */
  project?: string;
  /** The AWS profile, for Bedrock. */
  profile?: string;
}

/** Stands for a conversation's server when no address is known for it. Nothing can be sent there. */
export const UNKNOWN_SERVER: Endpoint = { provider: 'anthropic', baseUrl: '' };

/** A model on a server. */
export interface Target {
  endpoint: Endpoint;
  model: string;
}

export interface EndpointSettings {
  provider: Provider;
  baseUrl: string;
  'cloud.region': string;
  'cloud.project': string;
  'cloud.profile': string;
}

const PROVIDER_NAMES: Record<Provider, string> = {
  anthropic: 'Anthropic',
  openai: 'OpenAI',
  vscode: "the editor's models",
  bedrock: 'Amazon Bedrock',
  vertex: 'Google Vertex AI',
  foundry: 'Microsoft Foundry',
};

const CLOUD_DOMAINS = new Map([
  ['bedrock', '.amazonaws.com'],
  ['vertex', '.googleapis.com'],
  ['foundry', '.azure.com'],
]);

export function endpointOf(settings: EndpointSettings): Endpoint {
  const { provider } = settings;
  if (provider === 'vscode') return { provider, baseUrl: '' };
  const region = settings['cloud.region'] || (provider === 'vertex' ? 'global' : 'us-east-1');
  const baseUrl = settings.baseUrl === ANTHROPIC_ADDRESS ? usualAddress(provider, region) : settings.baseUrl;
  if (provider === 'bedrock') return { provider, baseUrl, region, profile: settings['cloud.profile'] };
  if (provider === 'vertex') return { provider, baseUrl, region, project: settings['cloud.project'] };
  return { provider, baseUrl };
}

export function targetOf(settings: EndpointSettings & { model: string }): Target {
  return { endpoint: endpointOf(settings), model: settings.model };
}

/** The settings that give this endpoint. The provider comes first, since it decides how an address is read. */
export function settingsFor(endpoint: Endpoint): EndpointSettings {
  const { provider, baseUrl, region = '', project = '', profile = '' } = endpoint;
  return {
    provider,
    baseUrl: baseUrl === usualAddress(provider, region) ? ANTHROPIC_ADDRESS : baseUrl,
    'cloud.region': region,
    'cloud.project': project,
    'cloud.profile': profile,
  };
}

export function usualAddress(provider: Provider, region = ''): string {
  switch (provider) {
    case 'anthropic':
      return ANTHROPIC_ADDRESS;
    case 'openai':
      return OPENAI_ADDRESS;
    case 'bedrock':
      return `https://bedrock-runtime.${region}.amazonaws.com`;
    case 'vertex':
      if (region === 'us' || region === 'eu') return `https://aiplatform.${region}.rep.googleapis.com/v1`;
      return `https://${region === 'global' ? '' : `${region}-`}aiplatform.googleapis.com/v1`;
    case 'vscode':
    case 'foundry':
      return '';
  }
}

export function isCloud(provider = ''): boolean {
  return CLOUD_DOMAINS.has(provider);
}

/** Whether the address belongs to the cloud that the provider names. */
export function isCloudsOwn({ provider, baseUrl }: Endpoint): boolean {
  const domain = CLOUD_DOMAINS.get(provider);
  return !!domain && baseUrl.startsWith('https:') && new URL(baseUrl).hostname.endsWith(domain);
}

/** Names a server in stored entries, where its address would go into exports. */
export function serverId({ provider, baseUrl, region, project, profile }: Endpoint): string {
  if (provider === 'anthropic') return fingerprint(baseUrl);
  return `${provider}:${fingerprint([baseUrl, region, project, profile].join(' '))}`;
}

export function targetId({ endpoint, model }: Target): string {
  return `${serverId(endpoint)} ${model}`;
}

/** Entries from before there were providers name no server. */
export function providerOf(server = ''): string {
  return server.includes(':') ? server.slice(0, server.indexOf(':')) : 'anthropic';
}

/** What the user is told that the server is called. */
export function serverName(endpoint: Endpoint): string {
  if (endpoint === UNKNOWN_SERVER) return 'a server that is not connected';
  const { provider, baseUrl, region, project, profile } = endpoint;
  if (baseUrl && !(region && isCloudsOwn(endpoint))) return new URL(baseUrl).host;
  const place = [project, profile, region].filter(Boolean).join(', ');
  return PROVIDER_NAMES[provider] + (place && ` (${place})`);
}
