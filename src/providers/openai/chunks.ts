/** Reads the chunks of one chat completion. */
import { countAt, isObject, listAt, parseJson, textAt, valueAt } from '../shared/json';
import type { ReplyBuilder } from '../shared/reply-builder';

const STOP_REASONS = new Map([
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

export class ChunkReader {
  /** OpenRouter wants these back with the calls that they led to. They are kept as the thinking's signature. */
  private readonly reasoningDetails: Record<string, unknown>[] = [];

  read(chunk: unknown, reply: ReplyBuilder): boolean {
    const [choice] = listAt(chunk, 'choices');
    // A server that does not stream gives the whole message.
    const delta = valueAt(choice, 'delta') ?? valueAt(choice, 'message');
    reply.addText('thinking', 'thinking', textAt(delta, 'reasoning_content') || textAt(delta, 'reasoning'));
    for (const detail of listAt(delta, 'reasoning_details')) this.keepDetail(detail, reply);
    reply.addText('text', 'text', textAt(delta, 'content') || textAt(delta, 'refusal'));
    for (const part of listAt(delta, 'content')) readPart(part, reply);
    listAt(delta, 'tool_calls').forEach((call) => readCall(call, reply));
    readUsage(valueAt(chunk, 'usage'), reply);

    const reason = textAt(choice, 'finish_reason');
    if (reason === 'error') throw new Error('The server ended the reply with an error.');
    // Some servers say "stop" after a call.
    if (reason) reply.stop = STOP_REASONS.get(reason) ?? (reply.hasCalls ? 'tool_use' : 'end_turn');
    if (reason && reply.hasCalls && this.reasoningDetails.length > 0)
      reply.blockAt('thinking', 'thinking').signature = JSON.stringify(this.reasoningDetails);
    return choice !== undefined;
  }

  /** The text of one detail comes in many pieces. */
  private keepDetail(detail: unknown, reply: ReplyBuilder): void {
    if (!isObject(detail)) return;
    reply.blockAt('thinking', 'thinking');
    const last = this.reasoningDetails.at(-1);
    const field = ['text', 'summary'].find((name) => textAt(last, name) !== undefined);
    if (!last || !field || last.type !== detail.type || last.index !== detail.index) {
      this.reasoningDetails.push({ ...detail });
      return;
    }
    const joined = `${textAt(last, field)}${textAt(detail, field) ?? ''}`;
    Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), {
      [field]: joined,
    });
  }
}

/** Some servers give the content as a list of parts, as requests have it. */
function readPart(part: unknown, reply: ReplyBuilder): void {
  for (const thought of listAt(part, 'thinking'))
    reply.addText('thinking', 'thinking', textAt(thought, 'text'));
  reply.addText('text', 'text', textAt(part, 'text'));
}

/** The pieces of a call share its index. Some servers give all calls one index, with or without ids. */
function readCall(piece: unknown, reply: ReplyBuilder): void {
  const key = countAt(piece, 'index') ?? 0;
  const id = textAt(piece, 'id');
  let call = reply.blockAt(key, 'tool_use');
  const input = valueAt(piece, 'function', 'arguments');
  const isAnother = (): boolean =>
    id && call.id ? id !== call.id : !!input && isObject(parseJson(call.text));
  if (textAt(piece, 'function', 'name') && isAnother()) call = reply.start(key, { type: 'tool_use' });
  call.id ||= id;
  call.name ||= textAt(piece, 'function', 'name');
  reply.addToolInput(key, isObject(input) ? JSON.stringify(input) : textAt(piece, 'function', 'arguments'));
}

/** The prompt's count includes what was cached. */
function readUsage(report: unknown, { usage }: ReplyBuilder): void {
  const prompt = countAt(report, 'prompt_tokens');
  if (prompt === undefined) return;
  const part = (name: string, most: number): number =>
    Math.min(most, countAt(report, 'prompt_tokens_details', name) ?? 0);
  usage.cacheRead = part('cached_tokens', prompt);
  usage.cacheWrite = part('cache_write_tokens', prompt - usage.cacheRead);
  usage.input = prompt - usage.cacheRead - usage.cacheWrite;
  usage.output = countAt(report, 'completion_tokens') ?? 0;
}
