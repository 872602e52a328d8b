/** What Bedrock, Vertex and Foundry share: Claude's Messages API behind a client of their own, and no list of models. */
import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type { ModelServer, ServerAccess } from '../../../chat/ports/model-server';
import { CLAUDE_MODELS, claudeModel } from '../../../core/model/claude-models';
import type { ModelInfo } from '../../../core/model/api';
import { type ServerOptions, streamReply } from '../../shared/stream-reply';
import { API_VERSION } from '../api-version';
import { postMessages } from '../client';
import { encodeMessages } from '../encode';
import { readMessageEvent } from '../events';

interface Cloud {
  /** Called for the first request, so that no credentials are looked for before one is sent. */
  createClient(): BaseAnthropic;
  /** Put before a model's name to make its id. */
  idPrefix?: string;
  /** Put after the names of older models. */
  idEndings?: Record<string, string>;
  /** The fields that the cloud's client moves from the body into the address. */
  fieldsInAddress?: string[];
}

export function cloudServer(access: ServerAccess, cloud: Cloud, options: ServerOptions): ModelServer {
  const { idPrefix = '', fieldsInAddress } = cloud;
  let client: BaseAnthropic | undefined;
  const describe = (id: string): ModelInfo => ({ ...claudeModel(id)?.abilities, id });
  return {
    encode(prompt) {
      const body = encodeMessages(prompt);
      if (!fieldsInAddress) return body;
      const kept = Object.entries(body).filter(([name]) => !fieldsInAddress.includes(name));
      return { ...Object.fromEntries(kept), anthropic_version: API_VERSION };
    },
    async stream(prompt, onDelta, signal) {
      const open = (stop: AbortSignal): Promise<Response> =>
        postMessages((client ??= cloud.createClient()), encodeMessages(prompt), stop);
      const reply = await streamReply({ open, read: readMessageEvent }, access, onDelta, signal, options);
      // A client remembers that it found no login, and the user may sign in before the next try.
      if (reply.outcome.kind === 'failed' && reply.outcome.failure.kind === 'auth') client = undefined;
      return reply;
    },
    listModels: () =>
      Promise.resolve({
        ok: true,
        value: [...CLAUDE_MODELS.keys()].map((name) =>
          describe(idPrefix + name + (cloud.idEndings?.[name] ?? '')),
        ),
      }),
    describeModel: (id) => Promise.resolve({ ok: true, value: describe(id) }),
  };
}
