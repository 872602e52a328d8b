/** Reads the events of one reply of the Responses API. */
import { ServerError } from '../shared/failures';
import { countAt, isObject, listAt, textAt, valueAt } from '../shared/json';
import type { ReplyBuilder } from '../shared/reply-builder';
import { without } from './handback';

const STOP_REASONS = new Map([
  ['max_output_tokens', 'max_tokens'],
  ['content_filter', 'refusal'],
]);

export class ResponseReader {
  private readonly items: Record<string, unknown>[] = [];

  read(event: unknown, reply: ReplyBuilder): boolean {
    const type = textAt(event, 'type') ?? '';
    const [key, delta] = [countAt(event, 'output_index') ?? 0, textAt(event, 'delta')];
    const response = valueAt(event, 'response');
    if (type === 'response.output_text.delta' || type === 'response.refusal.delta')
      reply.addText(key, 'text', delta);
    else if (/^response\.reasoning(_summary)?_text\.delta$/.test(type))
      reply.addText('thinking', 'thinking', delta);
    else if (type === 'response.reasoning_summary_part.done') reply.addText('thinking', 'thinking', '\n\n');
    else if (type === 'response.output_item.done') this.readItem(key, valueAt(event, 'item'), reply);
    else if (type === 'response.failed')
      throw new ServerError({ body: response, message: 'The server ended the reply with an error.' });
    else if (type === 'response.completed' || type === 'response.incomplete') this.end(response, reply);
    return type.startsWith('response.');
  }

  private readItem(key: number, item: unknown, reply: ReplyBuilder): void {
    if (!isObject(item)) return;
    if (item.type === 'function_call') {
      reply.start(key, { type: 'tool_use', id: textAt(item, 'call_id'), name: textAt(item, 'name') });
      reply.addToolInput(key, textAt(item, 'arguments'));
    } else if (item.type === 'message') {
      // A server need not have streamed the text.
      if (!reply.blockAt(key, 'text').text)
        for (const part of listAt(item, 'content')) reply.addText(key, 'text', textAt(part, 'text'));
      if (!reply.blockAt(key, 'text').text.trim()) return;
    }
    this.items.push(
      without(
        item,
        item.type === 'message'
          ? ['content']
          : item.type === 'function_call'
            ? ['arguments', 'name', 'call_id']
            : [],
      ),
    );
  }

  private end(response: unknown, reply: ReplyBuilder): void {
    const { usage } = reply;
    const input = countAt(response, 'usage', 'input_tokens') ?? 0;
    usage.cacheRead = Math.min(
      input,
      countAt(response, 'usage', 'input_tokens_details', 'cached_tokens') ?? 0,
    );
    usage.input = input - usage.cacheRead;
    usage.output = countAt(response, 'usage', 'output_tokens') ?? 0;
    reply.stop = STOP_REASONS.get(textAt(response, 'incomplete_details', 'reason') ?? '') ?? 'end_turn';
    // Reasoning that has only an id refers to what the server has not stored, and the other items' ids refer to it.
    const isBare = (item: Record<string, unknown>): boolean =>
      item.type === 'reasoning' && !item.encrypted_content && listAt(item, 'content').length === 0;
    const items = this.items.some(isBare)
      ? this.items.filter((item) => !isBare(item)).map((item) => without(item, ['id']))
      : this.items;
    reply.handback = () => ({ items });
    reply.finish();
  }
}
