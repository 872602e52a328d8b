/** Claude on Microsoft Foundry, with the resource's API key or a Microsoft Entra sign-in. */
import { AnthropicFoundry } from '@anthropic-ai/foundry-sdk/client';
import type { ModelServer, ServerAccess } from '../../../chat/ports/model-server';
import { deepestMessage, FailureError } from '../../shared/failures';
import { checkedKey } from '../../shared/http';
import type { ServerOptions } from '../../shared/stream-reply';
import { clientOptions } from '../client';
import { cloudServer } from './cloud-server';

const SCOPE = 'https://ai.azure.com/.default';

interface FoundryOptions extends ServerOptions {
  /** Gives an Entra access token for this scope. */
  signIn: (scope: string) => PromiseLike<string>;
}

export function createServer(access: ServerAccess, options: FoundryOptions): ModelServer {
  const { baseUrl, key } = access;
  const header = key ? 'x-api-key' : 'authorization';
  const token = async (): Promise<string> => {
    try {
      return await options.signIn(SCOPE);
    } catch (error) {
      throw new FailureError({ kind: 'auth', detail: deepestMessage(error) });
    }
  };
  const createClient = (): AnthropicFoundry =>
    new AnthropicFoundry({
      ...clientOptions(baseUrl, (made) => ({ [header]: made.get(header) ?? '' })),
      // Whichever of these is left undefined is taken from the environment.
      resource: '',
      apiKey: key ? checkedKey(key) : '',
      azureADTokenProvider: key ? undefined : token,
    });
  return cloudServer(access, { createClient }, options);
}
