/**
 * Reads the events of a Messages stream. The SDK's own reader skips events that have no name, throws when
 * usage is missing and forgets the text when a stream is cut, and all three happen.
 */
import { countAt, listAt, textAt, valueAt } from '../shared/json';
import type { ReplyBuilder } from '../shared/reply-builder';

export function readMessageEvent(event: unknown, reply: ReplyBuilder): boolean {
  const index = valueAt(event, 'index');
  switch (textAt(event, 'type')) {
    case 'message_start':
      count(valueAt(event, 'message', 'usage'), reply);
      break;
    case 'content_block_start':
      startBlock(index, valueAt(event, 'content_block'), reply);
      break;
    case 'content_block_delta':
      extendBlock(index, valueAt(event, 'delta'), reply);
      break;
    case 'content_block_stop':
      reply.close(index);
      break;
    case 'message_delta':
      readStop(valueAt(event, 'delta'), reply);
      count(valueAt(event, 'usage'), reply);
      break;
    case 'message_stop':
      reply.finish();
      break;
    // From a gateway that does not stream.
    case 'message':
      if (!Array.isArray(valueAt(event, 'content'))) return false;
      listAt(event, 'content').forEach((block, place) => startBlock(place, block, reply));
      readStop(event, reply);
      count(valueAt(event, 'usage'), reply);
      reply.finish();
      break;
    default:
      return false;
  }
  return true;
}

function startBlock(index: unknown, block: unknown, reply: ReplyBuilder): void {
  const type = textAt(block, 'type');
  reply.start(index, {
    type,
    signature: textAt(block, 'signature') ?? textAt(block, 'data'),
    id: textAt(block, 'id'),
    name: textAt(block, 'name'),
    input: valueAt(block, 'input'),
  });
  if (type === 'text' || type === 'thinking') reply.addText(index, type, textAt(block, type));
}

function extendBlock(index: unknown, delta: unknown, reply: ReplyBuilder): void {
  switch (valueAt(delta, 'type')) {
    case 'text_delta':
    case undefined:
      return reply.addText(index, 'text', textAt(delta, 'text'));
    case 'thinking_delta':
      return reply.addText(index, 'thinking', textAt(delta, 'thinking'));
    case 'input_json_delta':
      return reply.addToolInput(index, textAt(delta, 'partial_json'));
    case 'signature_delta': {
      const block = reply.blockAt(index, 'thinking');
      block.signature = (block.signature ?? '') + (textAt(delta, 'signature') ?? '');
    }
  }
}

function readStop(holder: unknown, reply: ReplyBuilder): void {
  reply.stop = textAt(holder, 'stop_reason') ?? reply.stop;
  const parts = ['category', 'explanation'].map((name) => textAt(holder, 'stop_details', name));
  reply.stopDetail = parts.filter(Boolean).join(': ') || reply.stopDetail;
}

/** Each report is a total so far, and may leave out what has not changed. */
function count(report: unknown, { usage }: ReplyBuilder): void {
  usage.input = countAt(report, 'input_tokens') ?? usage.input;
  usage.cacheRead = countAt(report, 'cache_read_input_tokens') ?? usage.cacheRead;
  usage.cacheWrite = countAt(report, 'cache_creation_input_tokens') ?? usage.cacheWrite;
  usage.output = countAt(report, 'output_tokens') ?? usage.output;
}
