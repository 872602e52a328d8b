/** The prompt, from its pieces. Cache hints are added here and never stored. */
import type { Settings } from '../settings';
import type { ModelInfo, Prompt, PromptMessage } from '../model/api';
import type { Piece } from './piece';
import type { Setup } from './setup';
import { limitsFor } from '../model/tokens/limits';

export function promptFrom(
  setup: Setup,
  pieces: readonly Piece[],
  settings: Settings,
  model: ModelInfo,
): Prompt {
  const { cache, effort } = settings;
  const messages = joinTurns(pieces);
  // The previous request's end finds what that one cached; this one's end caches the rest.
  const after = messages.flatMap(({ role }, index) => (role === 'user' ? index : [])).slice(-2);
  return {
    model: model.id,
    maxOutput: limitsFor(settings, model).maxOutput,
    ...(model.adaptiveThinking && { adaptiveThinking: true }),
    // A server that lists no levels may still take one.
    ...(effort !== 'default' && (model.efforts?.includes(effort) ?? true) && { effort }),
    system: setup.system,
    tools: setup.tools,
    messages,
    ...(cache !== 'off' && { cache: { lifetime: cache, after } }),
  };
}

/** Local servers' chat templates refuse two turns of one role in a row. */
export function joinTurns(pieces: readonly Piece[]): PromptMessage[] {
  const messages: PromptMessage[] = [];
  for (const { role, blocks } of pieces) {
    const last = messages.at(-1);
    if (last?.role === role) last.content.push(...blocks);
    else messages.push({ role, content: [...blocks] });
  }
  return messages;
}
