/** How large a request and its reply may be, given the settings and the model. */
import type { Settings } from '../../settings';
import type { ModelInfo } from '../api';

export interface Limits {
  /** The most tokens that a request may hold. */
  budget: number;
  maxOutput: number;
  /** What the window leaves for the request. Infinite if the window is unknown. */
  windowRoom: number;
  /** What the user's setting allows, whatever the window. */
  setBudget: number;
  /** Whose word the window is. The user can change an answer or the setting, but not what the server says. */
  windowFrom: 'server' | 'answer' | 'setting';
}

export function limitsFor(settings: Settings, model: ModelInfo): Limits {
  const window = model.window ?? (settings['context.window'] || Infinity);
  const maxOutput = Math.max(
    1,
    Math.min(settings.maxOutputTokens, model.maxOutput ?? Infinity, Math.floor(window / 4)),
  );
  const windowRoom = window - maxOutput;
  const setBudget = settings['context.maxTokens'];
  const budget = Math.min(setBudget, windowRoom);
  const windowFrom = model.window === undefined ? 'setting' : model.windowIsUsers ? 'answer' : 'server';
  return { budget, maxOutput, windowRoom, setBudget, windowFrom };
}
