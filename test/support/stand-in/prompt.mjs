/** A request as the model reads it: one list of parts, in the order tools, system, messages. */
import { createHash } from 'node:crypto';
import { imageTokens } from './images.mjs';

export function blocksOf(content = []) {
  if (typeof content !== 'string') return content;
  return content === '' ? [] : [{ type: 'text', text: content }];
}

export function isThinking(block) {
  return block.type === 'thinking' || block.type === 'redacted_thinking';
}

export function hash(...texts) {
  return createHash('sha1').update(texts.join('\n')).digest('base64url');
}

/** Each part has its `digest`, and `tokens` up to and including itself. `isRead` may skip blocks. */
export function readPrompt(body, tokensPerByte, isRead) {
  const parts = [];
  let weight = 0;
  const add = (role, path) => (block, index) => {
    if (!isRead(block)) return;
    weight += blockTokens(block, tokensPerByte);
    parts.push({
      role,
      block,
      path: `${path}.${index}`,
      digest: digestOf(role, block),
      tokens: Math.ceil(weight),
    });
  };
  body.tools?.forEach(add('tools', 'tools'));
  blocksOf(body.system).forEach(add('setup', 'system'));
  body.messages.forEach(({ role, content }, index) =>
    blocksOf(content).forEach(add(role, `messages.${index}.content`)),
  );
  return { parts, tokens: Math.ceil(weight) };
}

/** Neither cache markers nor the order of keys change it. */
export function digestOf(role, block) {
  if (block.type === 'text') return hash(role, 'text', block.text);
  return hash(role, JSON.stringify({ ...block, cache_control: undefined }, sortKeys));
}

function sortKeys(_key, value) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Not rounded, so that a total does not depend on how the text is divided. */
export function blockTokens(block, tokensPerByte) {
  const weigh = (text) => Buffer.byteLength(text) * tokensPerByte;
  switch (block.type) {
    case 'text':
      return weigh(block.text);
    case 'thinking':
      return weigh(block.thinking);
    case 'redacted_thinking':
      return weigh(block.data);
    case 'image':
      return imageTokens(block);
    case 'tool_use':
      return weigh(block.name + JSON.stringify(block.input));
    case 'tool_result':
      return blocksOf(block.content).reduce((sum, inner) => sum + blockTokens(inner, tokensPerByte), 0);
    default:
      return weigh(block.name + (block.description ?? '') + JSON.stringify(block.input_schema));
  }
}
