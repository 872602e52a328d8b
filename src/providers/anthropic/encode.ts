/** A prompt as the body of a Messages request. */
import type { Prompt, PromptBlock } from '../../core/model/api';

export function encodeMessages(prompt: Prompt): Record<string, unknown> {
  const { cache, effort, tools } = prompt;
  const marker = cache && {
    cache_control: { type: 'ephemeral', ...(cache.lifetime === '1h' && { ttl: '1h' }) },
  };
  return {
    model: prompt.model,
    max_tokens: prompt.maxOutput,
    stream: true,
    ...(prompt.adaptiveThinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(effort && { output_config: { effort } }),
    system: [{ type: 'text', text: prompt.system, ...marker }],
    ...(tools.length > 0 && { tools, ...(prompt.mustAnswer && { tool_choice: { type: 'none' } }) }),
    messages: prompt.messages.map(({ role, content }, index) => ({
      role,
      content: content.map((block, place) => ({
        ...encodeBlock(block),
        ...(place === content.length - 1 && cache?.after.includes(index) && marker),
      })),
    })),
  };
}

function encodeBlock(block: PromptBlock): object {
  switch (block.type) {
    case 'image': {
      const { mediaType, data } = block.image;
      return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
    }
    case 'tool_result': {
      const { call, text, isError } = block;
      return { type: 'tool_result', tool_use_id: call, content: text, ...(isError && { is_error: true }) };
    }
    default:
      return block;
  }
}
