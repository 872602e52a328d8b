/** Claude's models: their list prices of December 2026, and their limits for the clouds, which tell none. */
import type { ModelInfo } from './api';

interface ClaudeModel {
  /** US dollars per million tokens. */
  price: readonly [input: number, output: number, cacheRead: number];
  /** A request of more tokens than `above` costs `factor` times as much. */
  longPrompt?: { above: number; factor: number };
  abilities: Omit<ModelInfo, 'id'>;
}

const ADAPTIVE = { window: 1_000_000, maxOutput: 128_000, adaptiveThinking: true, images: true };
const OLDER = { window: 200_000, maxOutput: 64_000, adaptiveThinking: false, images: true };

export const CLAUDE_MODELS = new Map<string, ClaudeModel>([
  ['claude-sonnet-5-6', { price: [2, 10, 0.1], abilities: ADAPTIVE }],
  ['claude-opus-5-6', { price: [4, 20, 0.2], abilities: ADAPTIVE }],
  ['claude-fable-5-2', { price: [8, 40, 0.2], abilities: { adaptiveThinking: true, images: true } }],
  [
    'claude-haiku-5-5',
    { price: [0.1, 0.5, 0.01], longPrompt: { above: 100_000, factor: 5 }, abilities: ADAPTIVE },
  ],
  // Sources give 0.10 and 0.20 for its cache reads. An estimate had better be high.
  ['claude-sonnet-5-5', { price: [2, 10, 0.2], abilities: ADAPTIVE }],
  ['claude-opus-5-5', { price: [4, 20, 0.2], abilities: ADAPTIVE }],
  ['claude-fable-5-1', { price: [10, 50, 0.25], abilities: ADAPTIVE }],
  ['claude-fable-5', { price: [10, 50, 1], abilities: ADAPTIVE }],
  ['claude-opus-5', { price: [5, 25, 0.5], abilities: ADAPTIVE }],
  ['claude-sonnet-5', { price: [2, 10, 0.2], abilities: ADAPTIVE }],
  ['claude-opus-4-8', { price: [5, 25, 0.5], abilities: ADAPTIVE }],
  ['claude-opus-4-7', { price: [5, 25, 0.5], abilities: ADAPTIVE }],
  ['claude-opus-4-6', { price: [5, 25, 0.5], abilities: ADAPTIVE }],
  ['claude-sonnet-4-6', { price: [3, 15, 0.3], abilities: ADAPTIVE }],
  ['claude-opus-4-5', { price: [5, 25, 0.5], abilities: OLDER }],
  ['claude-haiku-4-5', { price: [1, 5, 0.1], abilities: { ...OLDER, efforts: [] } }],
]);

/** Also by a dated id, and by the ids of clouds and gateways, such as `us.anthropic.claude-haiku-4-5-20251001-v1:0`. */
export function claudeModel(id: string): ClaudeModel | undefined {
  const name =
    /(?:^|anthropic[./])(claude-[a-z]+-\d(?:[-.]\d)?)(?:[-@]\d{8}|-latest)?(?:-v\d(?::\d)?)?$/.exec(id)?.[1];
  return name ? CLAUDE_MODELS.get(name.replace('.', '-')) : undefined;
}
