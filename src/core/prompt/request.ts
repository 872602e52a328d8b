/** The body of a request, from its pieces. Cache markers are added here and never stored. */
import type { Settings } from '../settings';
import type { Cacheable, MessagesRequest, ModelInfo, RequestMessage } from './api';
import { limitsFor } from './tokens/limits';
import type { Piece } from './piece';
import type { Setup } from './setup';

export function requestBody(
  setup: Setup,
  pieces: readonly Piece[],
  settings: Settings,
  model: ModelInfo,
): MessagesRequest {
  const { cache, effort } = settings;
  const marker: Cacheable =
    cache === 'off' ? {} : { cache_control: { type: 'ephemeral', ...(cache === '1h' && { ttl: cache }) } };
  const messages = joinTurns(pieces);
  // The previous request's end finds what that one cached; this one's end caches the rest.
  for (const { content } of messages.filter(({ role }) => role === 'user').slice(-2)) {
    const last = content.pop();
    if (last) content.push({ ...last, ...marker });
  }
  return {
    model: model.id,
    max_tokens: limitsFor(settings, model).maxOutput,
    stream: true,
    ...(model.adaptiveThinking && { thinking: { type: 'adaptive', display: 'summarized' } }),
    ...(effort !== 'default' && model.efforts?.includes(effort) && { output_config: { effort } }),
    system: [{ type: 'text', text: setup.system, ...marker }],
    ...(setup.tools.length > 0 && { tools: setup.tools }),
    messages,
  };
}

/** Local servers' chat templates refuse two turns of one role in a row. */
export function joinTurns(pieces: readonly Piece[]): RequestMessage[] {
  const messages: RequestMessage[] = [];
  for (const { role, blocks } of pieces) {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else messages.push({ role, content: [...blocks] });
  }
  return messages;
}
