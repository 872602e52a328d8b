/** Claude on Google Vertex AI, with the application default credentials or an access token. */
import { AnthropicVertex } from '@anthropic-ai/vertex-sdk/client';
import { OAuth2Client } from 'google-auth-library';
import type { ModelServer, ServerAccess } from '../../../chat/ports/model-server';
import { FailureError } from '../../shared/failures';
import { checkedKey } from '../../shared/http';
import type { ServerOptions } from '../../shared/stream-reply';
import { clientOptions } from '../client';
import { cloudServer } from './cloud-server';

export function createServer(access: ServerAccess, options: ServerOptions = {}): ModelServer {
  const { baseUrl, key, region, project } = access;
  const createClient = (): AnthropicVertex => {
    if (!project)
      throw new FailureError({ kind: 'not-connected', detail: 'cairn.cloud.project is not set.' });
    return new AnthropicVertex({
      ...clientOptions(baseUrl, () => ({})),
      region,
      projectId: project,
      // The SDK's own `accessToken` is never used. Without a client it looks for the default credentials.
      authClient: key ? new OAuth2Client({ credentials: { access_token: checkedKey(key) } }) : undefined,
    });
  };
  return cloudServer(
    access,
    {
      createClient,
      idEndings: { 'claude-opus-4-5': '@20251101', 'claude-haiku-4-5': '@20251001' },
      fieldsInAddress: ['model'],
    },
    options,
  );
}
