/** Loads a provider's code when it is first used. The build keeps each of these imports in a file of its own. */
import type * as vscode from 'vscode';
import type { ModelServer, ServerAccess } from '../chat/ports/model-server';
import type { ServerOptions } from './shared/stream-reply';
import type { EditorApi } from './vscode-lm/encode';

export async function loadServer(
  access: ServerAccess,
  editor: EditorApi & Pick<typeof vscode, 'authentication'>,
  options: ServerOptions = {},
): Promise<ModelServer> {
  switch (access.provider) {
    case 'anthropic':
      return (await import('./anthropic/server')).createServer(access, options);
    case 'openai':
      return (await import('./openai/server')).createServer(access, options);
    case 'vscode':
      return (await import('./vscode-lm/server')).createServer(access, editor);
    case 'bedrock':
      return (await import('./anthropic/clouds/bedrock')).createServer(access, options);
    case 'vertex':
      return (await import('./anthropic/clouds/vertex')).createServer(access, options);
    case 'foundry': {
      const signIn = async (scope: string): Promise<string> =>
        (await editor.authentication.getSession('microsoft', [scope], { createIfNone: true })).accessToken;
      return (await import('./anthropic/clouds/foundry')).createServer(access, { ...options, signIn });
    }
  }
}
