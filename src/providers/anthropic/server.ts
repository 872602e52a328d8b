/** The model server behind the SDK. This is the entry of a bundle of its own, loaded on first use. */
import { Messages, type MessageCreateParamsStreaming } from '@anthropic-ai/sdk/resources/messages/messages';
import type { Answer, Delta, ModelServer, ServerReply, ServerAccess } from '../../chat/ports/model-server';
import type { MessagesRequest } from '../../core/prompt/api';
import type { Outcome } from '../../core/conversation/entries';
import type { Failure } from '../../core/failure';
import { AnthropicClient } from './client';
import { toFailure } from './failures';
import { textAt, withoutUndefined } from './json';
import { describeModel, listModels } from './models';
import { Reply } from './reply';

const IDLE_TIMEOUT_MS = 120_000;
const MODELS_TIMEOUT_MS = 10_000;

export function createServer(access: ServerAccess, options: { idleTimeoutMs?: number } = {}): ModelServer {
  const { idleTimeoutMs = IDLE_TIMEOUT_MS } = options;
  const client = new AnthropicClient(access, idleTimeoutMs);

  async function stream(
    request: MessagesRequest,
    onDelta: (delta: Delta) => void,
    signal: AbortSignal,
  ): Promise<ServerReply> {
    const reply = new Reply(onDelta);
    let requestId: string | undefined;
    let outcome: Outcome;
    try {
      const { data: events, response } = await new Messages(client)
        .create(request as MessageCreateParamsStreaming, { signal })
        .withResponse();
      requestId = response.headers.get('request-id') ?? undefined;
      for await (const event of events) {
        // Events that were already buffered keep coming after an abort.
        if (signal.aborted) break;
        reply.take(event);
        if (reply.complete) break;
      }
      outcome = reply.complete
        ? reply.outcome()
        : { kind: 'failed', failure: earlyEnd(reply, response.headers) };
    } catch (error) {
      requestId ??= textAt(error, 'requestID');
      outcome = { kind: 'failed', failure: toFailure(error, access.key) };
    }
    if (signal.aborted && !reply.complete) outcome = { kind: 'stopped' };
    return withoutUndefined({ outcome, blocks: reply.blocks(), usage: reply.usage(), requestId });
  }

  /** One deadline covers all the requests that a question takes. */
  async function ask<Value>(
    question: (signal: AbortSignal) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Answer<Value>> {
    const deadline = new AbortController();
    const giveUp = (): void => deadline.abort();
    const timer = setTimeout(giveUp, Math.min(MODELS_TIMEOUT_MS, idleTimeoutMs));
    signal?.addEventListener('abort', giveUp);
    if (signal?.aborted) giveUp();
    try {
      return { ok: true, value: await question(deadline.signal) };
    } catch (error) {
      const failure: Failure = deadline.signal.aborted
        ? { kind: 'silent', detail: 'The server did not answer in time.' }
        : toFailure(error, access.key);
      return { ok: false, failure };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    }
  }

  return {
    stream,
    listModels: (signal) => ask((deadline) => listModels(client, deadline), signal),
    describeModel: (id, signal) => ask((deadline) => describeModel(client, id, deadline), signal),
  };
}

/** The stream ended cleanly, but without `message_stop`. */
function earlyEnd(reply: Reply, headers: Headers): Failure {
  const contentType = headers.get('content-type') ?? '';
  if (reply.begun || contentType.includes('text/event-stream')) {
    return { kind: 'cut', detail: 'The stream ended before the reply did.' };
  }
  return { kind: 'not-messages-api', detail: 'The answer is not a stream of message events.' };
}
