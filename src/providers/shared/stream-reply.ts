/** Reads a reply that comes as server-sent events, up to exactly one outcome. */
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import type { Delta, ServerAccess, ServerReply } from '../../chat/ports/model-server';
import type { Failure } from '../../core/failure';
import { FailureError, ServerError, toFailure } from './failures';
import { isObject, parseJson, valueAt } from './json';
import { ReplyBuilder } from './reply-builder';

const IDLE_TIMEOUT_MS = 120_000;
/** Several times what the longest reply takes. */
const MOST_MEGABYTES = { event: 20, stream: 200 };
const END_MARK = '[DONE]';
const SILENT: Failure = { kind: 'silent', detail: 'The server sent nothing for too long.' };

export interface ServerOptions {
  /** The longest silence once the reply has begun. */
  idleTimeoutMs?: number;
}

export interface Wire {
  /** Sends the request. Throws unless the server accepts it. */
  open(signal: AbortSignal): Promise<Response>;
  /** Takes one event into the reply. False if it is no event of this API. */
  read(event: unknown, reply: ReplyBuilder): boolean;
}

export async function streamReply(
  wire: Wire,
  access: ServerAccess,
  onDelta: (delta: Delta) => void,
  signal: AbortSignal,
  { idleTimeoutMs = IDLE_TIMEOUT_MS }: ServerOptions,
): Promise<ServerReply> {
  const reply = new ReplyBuilder(onDelta);
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const awaitMore = (): void => {
    clearTimeout(timer);
    if (reply.hasContent) timer = setTimeout(() => silence.abort(), idleTimeoutMs);
  };
  let headers: Headers | undefined;
  let failure: Failure | undefined;
  try {
    const response = await wire.open(AbortSignal.any([signal, silence.signal]));
    headers = response.headers;
    let isThisApi = headers.get('content-type')?.includes('text/event-stream') ?? false;
    for await (const event of eventsOf(response, awaitMore)) {
      // Events that were already buffered keep coming after an abort.
      if (signal.aborted) break;
      if (valueAt(event, 'error') || valueAt(event, 'type') === 'error')
        throw new ServerError({ body: event, message: JSON.stringify(event) });
      if (event !== END_MARK) isThisApi = wire.read(event, reply) || isThisApi;
      else if (reply.hasContent || reply.stop) reply.finish();
      if (reply.isComplete) break;
    }
    // A server that has said why the reply ended need not say that it has.
    if (reply.stop && !signal.aborted) reply.finish();
    if (!reply.isComplete) throw new FailureError(earlyEnd(isThisApi));
  } catch (error) {
    if (error instanceof ServerError) headers ??= error.answer.headers;
    // All that can be missing after the reason is the count.
    else if (reply.stop && !signal.aborted) reply.finish();
    failure = toFailure(silence.signal.aborted ? new FailureError(SILENT) : error, access);
  }
  clearTimeout(timer);
  const requestId = ['request-id', 'x-request-id', 'x-amzn-requestid']
    .map((name) => headers?.get(name))
    .find(Boolean);
  return { ...reply.result(failure, signal), ...(requestId && { requestId }) };
}

function earlyEnd(isThisApi: boolean): Failure {
  return isThisApi
    ? { kind: 'cut', detail: 'The stream ended before the reply did.' }
    : { kind: 'not-messages-api', detail: 'The answer is not a stream of message events.' };
}

/** Gateways leave out event names and blank lines, or answer with plain JSON. All of that is read as meant. */
async function* eventsOf({ body }: Response, onChunk: () => void): AsyncGenerator<unknown> {
  const frames: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (frame) => frames.push(frame) });
  const decoder = new TextDecoder();
  let unframed: string | undefined = '';
  const bytes = { event: 0, stream: 0 };
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    for (const part of ['event', 'stream'] as const) {
      if ((bytes[part] += chunk.length) > MOST_MEGABYTES[part] * 1e6)
        throw new FailureError({
          kind: 'endless',
          detail: `It passed ${MOST_MEGABYTES[part]} MB in one ${part}.`,
        });
    }
    const text = decoder.decode(chunk, { stream: true });
    parser.feed(text);
    if (frames.length > 0) bytes.event = 0;
    unframed = frames.length > 0 || unframed === undefined ? undefined : unframed + text;
    for (const frame of frames.splice(0)) {
      const events = eventsIn(frame);
      if (events.includes(undefined) && !/^(ping|keep-?alive)?$/i.test(frame.event ?? frame.data.trim()))
        throw new SyntaxError('An event is not JSON.');
      yield* events;
    }
    onChunk();
  }
  parser.feed('\n\n');
  // What is left may have been cut short.
  yield* (frames.length > 0 ? frames : [{ data: unframed ?? '' }]).flatMap(eventsIn);
}

/** Undefined stands for what is not JSON. */
function eventsIn({ event: name, data }: EventSourceMessage): unknown[] {
  const parse = (text: string): unknown => (text.trim() === END_MARK ? END_MARK : parseJson(text));
  const whole = parse(data);
  if (whole !== undefined) return [name && isObject(whole) ? { type: name, ...whole } : whole];
  return data
    .split('\n')
    .filter((line) => line.trim())
    .map(parse);
}
