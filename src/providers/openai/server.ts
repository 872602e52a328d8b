/** Any server with OpenAI's chat completions: a gateway, vLLM, LM Studio, llama.cpp, Ollama. */
import type { ModelServer, ServerAccess } from '../../chat/ports/model-server';
import { OPENAI_ADDRESS } from '../../core/endpoint';
import type { Prompt } from '../../core/model/api';
import { nineCharacterCallId, shortCallId } from '../shared/call-ids';
import { ServerError } from '../shared/failures';
import { bearer, request } from '../shared/http';
import { modelCatalogue } from '../shared/model-catalogue';
import { type ServerOptions, streamReply, type Wire } from '../shared/stream-reply';
import { ChunkReader } from './chunks';
import { type Dialect, encodeCompletion } from './encode';

export function createServer(access: ServerAccess, options: ServerOptions = {}): ModelServer {
  const { baseUrl, key } = access;
  const headers = (): Record<string, string> => bearer(key);
  let dialect: Dialect = {
    outputField: baseUrl === OPENAI_ADDRESS ? 'max_completion_tokens' : 'max_tokens',
    asksForUsage: true,
    callId: shortCallId,
  };

  async function open(prompt: Prompt, signal: AbortSignal): Promise<Response> {
    const tried = dialect;
    try {
      return await request(`${baseUrl}/chat/completions`, headers(), encodeCompletion(prompt, tried), signal);
    } catch (error) {
      const wanted = dialectWantedBy(error, tried);
      if (!wanted) throw error;
      dialect = wanted;
      return open(prompt, signal);
    }
  }

  return {
    ...modelCatalogue(access, headers, options),
    encode: (prompt) => encodeCompletion(prompt, dialect),
    stream(prompt, onDelta, signal) {
      const chunks = new ChunkReader();
      const wire: Wire = {
        open: (stop) => open(prompt, stop),
        read: (chunk, reply) => chunks.read(chunk, reply),
      };
      return streamReply(wire, access, onDelta, signal, options);
    },
  };
}

/** A server tells its dialect only by refusing a field. Each field changes once, so this comes to an end. */
function dialectWantedBy(error: unknown, tried: Dialect): Dialect | undefined {
  if (!(error instanceof ServerError) || error.failure.kind !== 'invalid') return undefined;
  const { detail } = error.failure;
  if (tried.outputField === 'max_tokens' && /use \W?max_completion_tokens/i.test(detail))
    return { ...tried, outputField: 'max_completion_tokens' };
  if (tried.callId === shortCallId && /tool call id.{0,200}length of 9\b/i.test(detail))
    return { ...tried, callId: nineCharacterCallId };
  return tried.asksForUsage && detail.includes('stream_options')
    ? { ...tried, asksForUsage: false }
    : undefined;
}
