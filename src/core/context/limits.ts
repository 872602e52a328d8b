/** How large a request and its reply may be, given the settings and the model. */
import type { Settings } from '../settings';
import type { ModelInfo } from './api';

export interface Limits {
  /** The most tokens that a request may hold. */
  budget: number;
  maxOutput: number;
  /** What the window leaves for the request. Infinite if the window is unknown. */
  windowRoom: number;
}

export function limitsFor(settings: Settings, model: ModelInfo): Limits {
  const window = model.window ?? (settings['context.window'] || Infinity);
  const maxOutput = Math.max(
    1,
    Math.min(settings.maxOutputTokens, model.maxOutput ?? Infinity, Math.floor(window / 4)),
  );
  const windowRoom = window - maxOutput;
  return { budget: Math.min(settings['context.maxTokens'], windowRoom), maxOutput, windowRoom };
}
