/** A prompt as the body of a Responses request. The server is asked to store nothing. */
import type { Prompt, PromptBlock } from '../../core/model/api';
import { shortCallId } from '../shared/call-ids';
import type { Dialect } from './dialect';
import { resultText, textOf } from './encode';
import { handbackIn, without } from './handback';

/** A model that does not reason refuses both, and an account that is not verified the first. */
export const OPTIONAL_IN_RESPONSES = ['summary', 'encrypted_content'];

export function encodeResponse(prompt: Prompt, { refusedFields }: Dialect): object {
  const tools = prompt.tools.map(({ name, description, input_schema: parameters }) => ({
    type: 'function',
    name,
    description,
    parameters,
    strict: false,
  }));
  const reasoning = without({ effort: prompt.effort, summary: 'auto' }, refusedFields);
  return {
    model: prompt.model,
    max_output_tokens: prompt.maxOutput,
    stream: true,
    store: false,
    ...(!refusedFields.includes('encrypted_content') && { include: ['reasoning.encrypted_content'] }),
    ...(Object.keys(reasoning).length > 0 && { reasoning }),
    instructions: prompt.system,
    ...(tools.length > 0 && { tools, ...(prompt.mustAnswer && { tool_choice: 'none' }) }),
    input: prompt.messages.flatMap(({ role, content }) =>
      role === 'user' ? userItems(content) : assistantItems(content),
    ),
  };
}

function userItems(blocks: PromptBlock[]): object[] {
  const results = blocks.flatMap((block) =>
    block.type === 'tool_result'
      ? { type: 'function_call_output', call_id: shortCallId(block.call), output: resultText(block) }
      : [],
  );
  const content = blocks.flatMap((block): object[] => {
    if (block.type !== 'image')
      return block.type === 'text' ? [{ type: 'input_text', text: block.text }] : [];
    return [{ type: 'input_image', image_url: `data:${block.image.mediaType};base64,${block.image.data}` }];
  });
  return [...results, ...(content.length > 0 ? [{ role: 'user', content }] : [])];
}

/** The server's own items go back in their order, filled in again, if the blocks still match them. */
function assistantItems(blocks: PromptBlock[]): object[] {
  const texts = blocks.filter((block) => block.type === 'text');
  const calls = blocks.flatMap((block) =>
    block.type === 'tool_use'
      ? {
          type: 'function_call',
          call_id: shortCallId(block.id),
          name: block.name,
          arguments: JSON.stringify(block.input),
        }
      : [],
  );
  const messageOf = (text: string): object => ({
    type: 'message',
    role: 'assistant',
    content: [{ type: 'output_text', text, annotations: [] }],
  });
  const { items = [] } = handbackIn(blocks);
  const count = (type: string): number => items.filter((item) => item.type === type).length;
  if (count('message') !== texts.length || count('function_call') !== calls.length)
    return [...(texts.length > 0 ? [messageOf(textOf(texts))] : []), ...calls];
  return items.map((item) => ({
    ...item,
    ...(item.type === 'message' && messageOf(texts.shift()?.text ?? '')),
    ...(item.type === 'function_call' && calls.shift()),
  }));
}
