/** A prompt as the body of a chat completions request. */
import type { Prompt, PromptBlock, PromptMessage } from '../../core/model/api';
import { parseJson } from '../shared/json';

/** Where servers disagree. */
export interface Dialect {
  /** OpenAI's reasoning models refuse the first, and Ollama ignores the second. */
  outputField: 'max_tokens' | 'max_completion_tokens';
  asksForUsage: boolean;
  /** Mistral's models take only ids of nine letters and digits. */
  callId: (id: string) => string;
}

export function encodeCompletion(prompt: Prompt, { outputField, asksForUsage, callId }: Dialect): object {
  const tools = prompt.tools.map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    function: { name, description, parameters },
  }));
  return {
    model: prompt.model,
    [outputField]: prompt.maxOutput,
    stream: true,
    ...(asksForUsage && { stream_options: { include_usage: true } }),
    ...(prompt.effort && { reasoning_effort: prompt.effort }),
    ...(tools.length > 0 && { tools, ...(prompt.mustAnswer && { tool_choice: 'none' }) }),
    messages: [
      { role: 'system', content: prompt.system },
      ...prompt.messages.flatMap((message) => encodeMessage(message, callId)),
    ],
  };
}

function encodeMessage({ role, content }: PromptMessage, callId: Dialect['callId']): object[] {
  return role === 'user'
    ? [...content.flatMap((block) => toolMessage(block, callId)), ...userMessage(content)]
    : [assistantMessage(content, callId)];
}

/** The format has no mark for a failed call. */
function toolMessage(block: PromptBlock, callId: Dialect['callId']): object[] {
  if (block.type !== 'tool_result') return [];
  const content = block.isError ? `Error: ${block.text}` : block.text;
  return [{ role: 'tool', tool_call_id: callId(block.call), content }];
}

/** Text alone goes as one string, which is all that some servers and chat templates take. */
function userMessage(blocks: PromptBlock[]): object[] {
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

function assistantMessage(blocks: PromptBlock[], callId: Dialect['callId']): object {
  const calls = blocks
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, input }) => ({
      id: callId(id),
      type: 'function',
      function: { name, arguments: JSON.stringify(input) },
    }));
  const details = blocks.flatMap((block) =>
    block.type === 'thinking' ? (parseJson(block.signature) ?? []) : [],
  );
  return {
    role: 'assistant',
    content: textOf(blocks),
    ...(calls.length > 0 && { tool_calls: calls }),
    ...(details.length > 0 && { reasoning_details: details }),
  };
}

function textOf(blocks: PromptBlock[]): string {
  return blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n\n');
}
