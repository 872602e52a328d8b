/** Chat completions, as strict as OpenAI is about fields, tool calls and their ids. */
import * as v from 'valibot';
import { demand } from '../refusal.mjs';

const text = v.pipe(v.string(), v.nonEmpty());
const callId = v.pipe(text, v.maxLength(40));
const message = (role, fields) => v.strictObject({ role: v.literal(role), ...fields });
const ofFunction = (fields, more) =>
  v.strictObject({ ...more, type: v.literal('function'), function: v.strictObject(fields) });
const part = v.variant('type', [
  v.strictObject({ type: v.literal('text'), text }),
  v.strictObject({
    type: v.literal('image_url'),
    image_url: v.strictObject({ url: v.pipe(text, v.startsWith('data:image/')) }),
  }),
]);
const REQUEST = v.strictObject({
  model: text,
  max_tokens: v.optional(v.number()),
  max_completion_tokens: v.optional(v.number()),
  stream: v.literal(true),
  stream_options: v.optional(v.strictObject({ include_usage: v.boolean() })),
  reasoning_effort: v.optional(text),
  tools: v.optional(
    v.pipe(v.array(ofFunction({ name: text, description: text, parameters: v.unknown() })), v.nonEmpty()),
  ),
  tool_choice: v.optional(v.literal('none')),
  messages: v.array(
    v.variant('role', [
      message('system', { content: text }),
      message('user', { content: v.union([text, v.array(part)]) }),
      message('tool', { tool_call_id: callId, content: text }),
      message('assistant', {
        content: v.string(),
        tool_calls: v.optional(
          v.pipe(v.array(ofFunction({ name: text, arguments: text }, { id: callId })), v.nonEmpty()),
        ),
        reasoning_content: v.optional(v.string()),
        reasoning_details: v.optional(v.array(v.unknown())),
      }),
    ]),
  ),
});

const FINISH_REASONS = {
  end_turn: 'stop',
  tool_use: 'tool_calls',
  max_tokens: 'length',
  refusal: 'content_filter',
};

export const openai = {
  route: /^\/v1\/chat\/completions$/,
  toMessages(body) {
    const { issues } = v.safeParse(REQUEST, body);
    demand(!issues, issues && `${v.getDotPath(issues[0])}: ${issues[0].message}`);
    const [system, ...turns] = body.messages;
    demand(
      system.role === 'system' && turns.every(({ role }) => role !== 'system'),
      'The system message must come first',
    );
    const messages = [];
    for (const turn of turns) {
      const role = turn.role === 'tool' ? 'user' : turn.role;
      if (messages.at(-1)?.role === role) messages.at(-1).content.push(...blocksOf(turn));
      else messages.push({ role, content: blocksOf(turn) });
    }
    const tools = body.tools?.map(({ function: { parameters, ...tool } }) => ({
      ...tool,
      input_schema: parameters,
    }));
    return {
      model: body.model,
      max_tokens: body.max_tokens ?? body.max_completion_tokens,
      stream: true,
      system: [{ type: 'text', text: system.content }],
      messages,
      ...(tools && { tools }),
      ...(body.tool_choice && { tool_choice: { type: 'none' } }),
      ...(body.reasoning_effort && { output_config: { effort: body.reasoning_effort } }),
    };
  },
  errorBody: ({ message, type, details }) => ({
    error: { message, type, param: null, code: details?.error_code ?? null },
  }),
  framer() {
    const calls = [];
    let usage;
    const data = (value) => `data: ${JSON.stringify(value)}\n\n`;
    const chunk = (delta, reason = null) => data({ choices: [{ index: 0, delta, finish_reason: reason }] });
    return ({ type, index, delta, content_block: block, ...event }) => {
      if (type === 'error') return data({ error: { ...event.error, code: 503 } });
      usage = { ...usage, ...(event.message ?? event).usage };
      if (type === 'message_start') return `: processing\n\n${chunk({ role: 'assistant', content: null })}`;
      if (type === 'message_delta') return chunk({}, FINISH_REASONS[delta.stop_reason]);
      if (type === 'message_stop') return `${data({ choices: [], usage: usageOf(usage) })}data: [DONE]\n\n`;
      if (block?.type === 'tool_use') {
        const call = { id: block.id, type: 'function', function: { name: block.name, arguments: '' } };
        return chunk({ tool_calls: [{ index: calls.push(index) - 1, ...call }] });
      }
      if (delta?.partial_json)
        return chunk({
          tool_calls: [{ index: calls.indexOf(index), function: { arguments: delta.partial_json } }],
        });
      if (delta?.thinking) return chunk({ reasoning_content: delta.thinking });
      return delta?.text ? chunk({ content: delta.text }) : '';
    };
  },
};

function blocksOf({ role, content, tool_call_id: id, tool_calls: calls = [] }) {
  if (role === 'tool') return [{ type: 'tool_result', tool_use_id: id, content }];
  const parts =
    typeof content === 'string' ? [{ type: 'text', text: content }].filter(() => content) : content;
  return [
    ...parts.map((each) => {
      const [, mediaType, data] = /^data:(.+?);base64,(.*)$/.exec(each.image_url?.url) ?? [];
      return data ? { type: 'image', source: { type: 'base64', media_type: mediaType, data } } : each;
    }),
    ...calls.map(({ id, function: { name, arguments: json } }) => ({
      type: 'tool_use',
      id,
      name,
      input: JSON.parse(json),
    })),
  ];
}

function usageOf({ input_tokens: input, output_tokens: output, cache_read_input_tokens: cached = 0 }) {
  return {
    prompt_tokens: input + cached,
    completion_tokens: output,
    prompt_tokens_details: { cached_tokens: cached },
  };
}
