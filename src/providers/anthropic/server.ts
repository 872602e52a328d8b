/** Anthropic, and any other server that speaks the Messages API. */
import type { ModelServer, ServerAccess } from '../../chat/ports/model-server';
import { bearer } from '../shared/http';
import { modelCatalogue } from '../shared/model-catalogue';
import { type ServerOptions, streamReply } from '../shared/stream-reply';
import { API_VERSION } from './api-version';
import { encodeMessages } from './encode';
import { readMessageEvent } from './events';

/** `encode` is for tests, which also send bodies that no prompt gives. */
export function createServer(
  access: ServerAccess,
  options: ServerOptions = {},
  encode = encodeMessages,
): ModelServer {
  const { baseUrl, key, workspaceId } = access;
  const headers = (): Record<string, string> => ({
    'anthropic-version': API_VERSION,
    ...bearer(key),
    ...(workspaceId && { 'anthropic-workspace-id': workspaceId }),
  });
  return {
    ...modelCatalogue(access, headers, options),
    encode,
    warmUp: () => loadClient().rehearse(),
    stream(prompt, onDelta, signal) {
      const open = (stop: AbortSignal): Promise<Response> => {
        const { directClient, postMessages } = loadClient();
        return postMessages(directClient(baseUrl, headers), encode(prompt), stop);
      };
      return streamReply({ open, read: readMessageEvent }, access, onDelta, signal, options);
    },
  };
}

/** Opening the panel only asks about the model, and need not wait for the SDK to load. */
function loadClient(): typeof import('./client') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('./client') as typeof import('./client');
}
