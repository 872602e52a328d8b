/** Claude on Amazon Bedrock, with a Bedrock API key or the usual AWS credentials. */
import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk/client';
import { fromNodeProviderChain } from '@aws-sdk/credential-providers';
import type { ModelServer, ServerAccess } from '../../../chat/ports/model-server';
import { bearer } from '../../shared/http';
import type { ServerOptions } from '../../shared/stream-reply';
import { clientOptions } from '../client';
import { cloudServer } from './cloud-server';

export function createServer(access: ServerAccess, options: ServerOptions = {}): ModelServer {
  const { baseUrl, key, region, profile } = access;
  const createClient = (): AnthropicBedrock => {
    const credentials = key ? undefined : fromNodeProviderChain(profile ? { profile } : {});
    return new AnthropicBedrock({
      ...clientOptions(baseUrl, () => bearer(key)),
      awsRegion: region,
      // With a key the SDK signs nothing; with null it takes no key from the environment.
      apiKey: key ? 'unused' : null,
      providerChainResolver: credentials && (() => Promise.resolve(credentials)),
    });
  };
  const cloud = {
    createClient,
    idPrefix: 'global.anthropic.',
    idEndings: {
      'claude-opus-4-6': '-v1',
      'claude-opus-4-5': '-20251101-v1:0',
      'claude-haiku-4-5': '-20251001-v1:0',
    },
    fieldsInAddress: ['model', 'stream'],
  };
  return cloudServer(access, cloud, options);
}
