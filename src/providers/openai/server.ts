/** OpenAI with its Responses API, and any server with its chat completions. */
import type { ModelServer, ServerAccess } from '../../chat/ports/model-server';
import { OPENAI_ADDRESS } from '../../core/endpoint';
import type { Prompt } from '../../core/model/api';
import { ServerError } from '../shared/failures';
import { bearer, request } from '../shared/http';
import { modelCatalogue } from '../shared/model-catalogue';
import { type ServerOptions, streamReply, type Wire } from '../shared/stream-reply';
import { ChunkReader } from './chunks';
import { type Dialect, dialectWantedBy } from './dialect';
import { encodeCompletion, optionalInCompletion } from './encode';
import { handbackIn } from './handback';
import { ResponseReader } from './responses-events';
import { encodeResponse, OPTIONAL_IN_RESPONSES } from './responses-request';

export function createServer(access: ServerAccess, options: ServerOptions = {}): ModelServer {
  const { baseUrl, key } = access;
  const headers = (): Record<string, string> => bearer(key);
  const dialects = new Map<string, Dialect>();

  /** Before any refusal, the model's earlier replies show what it is like. */
  function dialectFor({ model, messages }: Prompt): Dialect {
    const handbacks = messages.map(({ content }) => handbackIn(content));
    return {
      usesResponses: baseUrl === OPENAI_ADDRESS || handbacks.some(({ items }) => items),
      needsSignatures: handbacks.some(({ calls }) => calls?.some((call) => 'extra_content' in call)),
      refusedFields: [],
      ...dialects.get(model),
    };
  }

  function encode(prompt: Prompt, dialect = dialectFor(prompt)): object {
    return (dialect.usesResponses ? encodeResponse : encodeCompletion)(prompt, dialect);
  }

  return {
    ...modelCatalogue(access, headers, options),
    encode: (prompt) => encode(prompt),
    stream(prompt, onDelta, signal) {
      let dialect = dialectFor(prompt);
      const [chunks, events] = [new ChunkReader(), new ResponseReader()];
      const wire: Wire = {
        async open(stop) {
          const { usesResponses } = dialect;
          try {
            return await request(
              `${baseUrl}/${usesResponses ? 'responses' : 'chat/completions'}`,
              headers(),
              encode(prompt, dialect),
              stop,
            );
          } catch (error) {
            const optional = usesResponses ? OPTIONAL_IN_RESPONSES : optionalInCompletion(prompt);
            const wanted = error instanceof ServerError && dialectWantedBy(error.failure, dialect, optional);
            if (!wanted) throw error;
            dialects.set(prompt.model, (dialect = wanted));
            return wire.open(stop);
          }
        },
        read: (event, reply) => (dialect.usesResponses ? events : chunks).read(event, reply),
      };
      return streamReply(wire, access, onDelta, signal, options);
    },
  };
}
