/** A message as the events of a stream, with the places at which a gate or a fault interrupts it. */
import { STREAMED_JSON } from './reply.mjs';

const DEFAULT_CHUNK = 24;

/** `pauses` are `{ at, after }`. Each comes back among the events as `{ pause }`. */
export function stepsOf(message, reply, dialect, pauses) {
  const waiting = new Set(pauses);
  const take = (matches) => [...waiting].filter(matches).filter((pause) => waiting.delete(pause));
  const stepsAt = (matches) => take(matches).map((pause) => ({ pause }));
  const { content, usage, stop_reason, stop_sequence, stop_details, ...head } = message;
  const blank = { content: [], stop_reason: null, stop_sequence: null };

  const opening = [
    { type: 'message_start', message: { ...head, ...blank, usage: usage && dialect.startUsage(usage) } },
    ...(dialect.isAnthropic ? [{ type: 'ping' }] : []),
    ...stepsAt(({ at }) => at === 'start'),
  ];
  const blocks = content.map((block, index) => {
    const inside = take(({ at }) => at === block.type);
    const deltas = deltasOf(block, reply.chunk ?? DEFAULT_CHUNK, inside);
    const signature = block.type === 'thinking' ? dialect.signatureDeltas(block) : [];
    const asStep = (delta) => (delta.pause ? delta : { type: 'content_block_delta', index, delta });
    return {
      body: [
        { type: 'content_block_start', index, content_block: startOf(block, dialect) },
        ...deltas.map(asStep),
      ],
      end: [...signature.map(asStep), { type: 'content_block_stop', index }],
    };
  });
  const middle = dialect.overlapsBlocks
    ? [...blocks.flatMap(({ body }) => body), ...blocks.flatMap(({ end }) => end)]
    : blocks.flatMap(({ body, end }) => [...body, ...end]);
  return [
    ...opening,
    ...middle,
    ...stepsAt(() => true),
    {
      type: 'message_delta',
      delta: { stop_reason, stop_sequence, stop_details },
      usage: usage && dialect.endUsage(usage),
    },
    { type: 'message_stop' },
  ];
}

function startOf(block, dialect) {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: '' };
    case 'thinking':
      return { type: 'thinking', thinking: '', ...(dialect.isAnthropic && { signature: '' }) };
    case 'tool_use':
      return { ...block, input: dialect.omitsToolInput ? undefined : {} };
    default:
      return block;
  }
}

function deltasOf(block, chunk, pauses) {
  switch (block.type) {
    case 'text':
      return divide(block.text, chunk, pauses, (text) => ({ type: 'text_delta', text }));
    case 'thinking':
      return divide(block.thinking, chunk, pauses, (thinking) => ({ type: 'thinking_delta', thinking }));
    case 'tool_use': {
      const json = block[STREAMED_JSON] ?? JSON.stringify(block.input);
      return divide(json, chunk, pauses, (part) => ({ type: 'input_json_delta', partial_json: part }));
    }
    default:
      return [];
  }
}

/** Cuts by UTF-16 units, and so through surrogate pairs. */
function divide(text, chunk, pauses, toDelta) {
  const stops = pauses
    .map((pause) => ({ pause, end: Math.min(text.length, pause.after ?? Math.ceil(text.length / 2)) }))
    .sort((a, b) => a.end - b.end);
  const steps = [];
  let offset = 0;
  for (const { pause, end } of [...stops, { end: text.length }]) {
    while (offset < end) {
      const next = Math.min(end, offset + chunk);
      steps.push(toDelta(text.slice(offset, next)));
      offset = next;
    }
    if (pause) steps.push({ pause });
  }
  return steps;
}
