/** A prompt as the body of a chat completions request. */
import type { Prompt, PromptBlock, PromptMessage } from '../../core/model/api';
import { nineCharacterCallId, shortCallId } from '../shared/call-ids';
import type { Dialect } from './dialect';
import { handbackIn, without } from './handback';

/** Google documents this value for a call that Gemini did not make. */
const NO_SIGNATURE = { extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } };
/** Mistral's templates refuse a user's turn straight after a tool's. */
const AFTER_RESULTS = { role: 'assistant', content: '…' };

interface Message {
  role: string;
  content: string | object[];
}

export function encodeCompletion(prompt: Prompt, dialect: Dialect): object {
  const tools = prompt.tools.map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  // Gateways name Claude so. It is cached only where a request has marks.
  const cache = /\banthropic[./]/.test(prompt.model) ? prompt.cache : undefined;
  const messages = prompt.messages.flatMap((message, index) => {
    const encoded =
      message.role === 'user'
        ? userMessages(message, dialect)
        : [assistantMessage(message, prompt.messages[index - 1], dialect)];
    return encoded.map((each, at) =>
      at === encoded.length - 1 && cache?.after.includes(index) ? marked(each, cache) : each,
    );
  });
  const system = { role: 'system', content: prompt.system };
  return {
    model: prompt.model,
    [dialect.usesMaxCompletionTokens ? 'max_completion_tokens' : 'max_tokens']: prompt.maxOutput,
    stream: true,
    ...without({ stream_options: { include_usage: true } }, dialect.refusedFields),
    ...(prompt.effort && { reasoning_effort: prompt.effort }),
    ...(tools.length > 0 && { tools, ...(prompt.mustAnswer && { tool_choice: 'none' }) }),
    messages: [cache ? marked(system, cache) : system, ...messages],
  };
}

export function optionalInCompletion({ messages }: Prompt): string[] {
  const handedBack = messages.flatMap(({ content }) => {
    const { message = {}, calls = [], thinkingField = [] } = handbackIn(content);
    return [...[message, ...calls].flatMap(Object.keys), thinkingField].flat();
  });
  return [...new Set(['stream_options', ...handedBack])];
}

function marked(message: Message, { lifetime }: NonNullable<Prompt['cache']>): Message {
  const parts =
    typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
  const mark = { cache_control: { type: 'ephemeral', ...(lifetime === '1h' && { ttl: '1h' }) } };
  return { ...message, content: parts.with(-1, { ...parts.at(-1), ...mark }) };
}

function callId(id: string, { needsNineCharacterIds }: Dialect): string {
  return needsNineCharacterIds ? nineCharacterCallId(id) : shortCallId(id);
}

function userMessages({ content }: PromptMessage, dialect: Dialect): Message[] {
  const results = content.flatMap((block) =>
    block.type === 'tool_result'
      ? { role: 'tool', tool_call_id: callId(block.call, dialect), content: resultText(block) }
      : [],
  );
  const own = userMessage(content);
  const between = { ...AFTER_RESULTS, ...(dialect.needsReasoning && { reasoning_content: ' ' }) };
  return [...results, ...(results.length > 0 && own.length > 0 ? [between] : []), ...own];
}

/** The format has no mark for a failed call. */
export function resultText({ text, isError }: Extract<PromptBlock, { type: 'tool_result' }>): string {
  return isError ? `Error: ${text}` : text;
}

/** Text alone goes as one string, which is all that some servers and chat templates take. */
function userMessage(blocks: PromptBlock[]): Message[] {
  if (!blocks.some(({ type }) => type === 'image')) {
    const content = textOf(blocks);
    return content ? [{ role: 'user', content }] : [];
  }
  const content = blocks.flatMap((block): object[] => {
    if (block.type !== 'image') return block.type === 'text' ? [block] : [];
    const { mediaType, data } = block.image;
    return [{ type: 'image_url', image_url: { url: `data:${mediaType};base64,${data}` } }];
  });
  return [{ role: 'user', content }];
}

function assistantMessage(
  { content }: PromptMessage,
  before: PromptMessage | undefined,
  dialect: Dialect,
): Message {
  const { message, calls: callFields = [], thinkingField, thinking } = handbackIn(content);
  const calls = content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }, at) => ({
      ...without(
        { ...(dialect.needsSignatures && at === 0 && NO_SIGNATURE), ...callFields[at] },
        dialect.refusedFields,
      ),
      id: callId(id, dialect),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
  // Servers need the plain thinking only of a reply that has used tools.
  const needsThinking =
    calls.length > 0 || before?.content[0]?.type === 'tool_result' || dialect.needsReasoning;
  const fields = {
    ...(dialect.needsReasoning && { reasoning_content: ' ' }),
    ...(thinkingField && needsThinking && { [thinkingField]: thinking }),
    ...message,
  };
  return {
    ...without(fields, dialect.refusedFields),
    role: 'assistant',
    content: textOf(content),
    ...(calls.length > 0 && { tool_calls: calls }),
  };
}

export function textOf(blocks: PromptBlock[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}
