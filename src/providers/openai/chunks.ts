/** Reads the chunks of one chat completion. */
import { countAt, isObject, listAt, parseJson, textAt, valueAt } from '../shared/json';
import type { ReplyBuilder } from '../shared/reply-builder';
import { type Handback, without } from './handback';

const STOP_REASONS = new Map([
  ['length', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

const THINKING_FIELDS = ['reasoning_content', 'reasoning', 'reasoning_text'];
const MESSAGE_FIELDS = [
  'role',
  'content',
  'refusal',
  'tool_calls',
  'function_call',
  'annotations',
  ...THINKING_FIELDS,
];
const CALL_FIELDS = ['index', 'id', 'type', 'function'];

export class ChunkReader {
  private readonly message: Record<string, unknown> = {};
  private readonly calls = new Map<object, Record<string, unknown>>();
  private thinkingField: string | undefined;

  read(chunk: unknown, reply: ReplyBuilder): boolean {
    const [choice] = listAt(chunk, 'choices');
    // A server that does not stream gives the whole message.
    const delta = valueAt(choice, 'delta') ?? valueAt(choice, 'message');
    const field = THINKING_FIELDS.find((name) => textAt(delta, name));
    this.thinkingField ??= field;
    if (field) reply.addText('thinking', 'thinking', textAt(delta, field));
    keepFields(this.message, delta, MESSAGE_FIELDS);
    reply.addText('text', 'text', textAt(delta, 'content') || textAt(delta, 'refusal'));
    for (const part of listAt(delta, 'content')) readPart(part, reply);
    for (const piece of listAt(delta, 'tool_calls')) {
      const call = readCall(piece, reply);
      this.calls.set(call, keepFields(this.calls.get(call) ?? {}, piece, CALL_FIELDS));
    }
    readUsage(valueAt(chunk, 'usage'), reply);

    const reason = textAt(choice, 'finish_reason');
    if (reason === 'error') throw new Error('The server ended the reply with an error.');
    if (reason) reply.stop = STOP_REASONS.get(reason) ?? 'end_turn';
    reply.handback = () => this.handback();
    return choice !== undefined;
  }

  private handback(): Handback | undefined {
    const { message, thinkingField } = this;
    const calls = [...this.calls.values()];
    const hasAny = thinkingField || [message, ...calls].some((fields) => Object.keys(fields).length > 0);
    return hasAny ? { message, calls, thinkingField } : undefined;
  }
}

/** Joins the pieces of every field that is not `known`. A plain value, such as a counter, is no part of the message. */
function keepFields(kept: Record<string, unknown>, piece: unknown, known: string[]): Record<string, unknown> {
  for (const [name, value] of Object.entries(
    without(isObject(piece) ? piece : {}, [...known, '__proto__']),
  )) {
    const earlier = kept[name];
    if (Array.isArray(value)) {
      if (value.length > 0) kept[name] = value.reduce(withItem, Array.isArray(earlier) ? earlier : []);
    } else if (isObject(value)) kept[name] = { ...(isObject(earlier) && earlier), ...value };
    else if (
      typeof value === 'string' &&
      value &&
      /reason|think|thought|signature|encrypted|opaque/i.test(name)
    )
      kept[name] = (textAt(kept, name) ?? '') + value;
  }
  return kept;
}

/** The text of one of OpenRouter's details comes in many pieces. */
function withItem(items: unknown[], item: unknown): unknown[] {
  const last = items.at(-1);
  const field = ['text', 'summary'].find((name) => textAt(last, name) !== undefined);
  if (!isObject(item) || !isObject(last) || !field || last.type !== item.type || last.index !== item.index)
    items.push(item);
  else {
    const joined = `${textAt(last, field)}${textAt(item, field) ?? ''}`;
    Object.assign(last, Object.fromEntries(Object.entries(item).filter(([, value]) => value)), {
      [field]: joined,
    });
  }
  return items;
}

/** Some servers give the content as a list of parts, as requests have it. */
function readPart(part: unknown, reply: ReplyBuilder): void {
  for (const thought of listAt(part, 'thinking'))
    reply.addText('thinking', 'thinking', textAt(thought, 'text'));
  reply.addText('text', 'text', textAt(part, 'text'));
}

/** The pieces of a call share its index. Some servers give all calls one index, with or without ids. */
function readCall(piece: unknown, reply: ReplyBuilder): object {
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
  return call;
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
