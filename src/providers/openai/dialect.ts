/** Where servers disagree. A gateway can put any model behind any address, so a server tells only by refusing. */
import type { Failure } from '../../core/failure';

export interface Dialect {
  usesResponses?: boolean;
  /** OpenAI's reasoning models refuse `max_tokens`, and Ollama ignores the other. */
  usesMaxCompletionTokens?: boolean;
  /** Mistral's models take only ids of nine letters and digits. */
  needsNineCharacterIds?: boolean;
  /** Gemini and DeepSeek refuse a call without its signature or its reasoning, even if another model made it. */
  needsSignatures?: boolean;
  needsReasoning?: boolean;
  refusedFields: string[];
}

const DEMANDS: [Exclude<keyof Dialect, 'refusedFields'>, RegExp][] = [
  ['usesResponses', /v1\/responses|responses (api|endpoint)/i],
  ['usesMaxCompletionTokens', /use \W?max_completion_tokens/i],
  ['needsNineCharacterIds', /tool call id.{0,200}length of 9\b/i],
  ['needsSignatures', /missing.{0,20}thought_signature/i],
  [
    'needsReasoning',
    /missing.{0,10}reasoning_content|reasoning_content.{0,60}(must be passed|is missing|required)/i,
  ],
];

/** `optional` are the fields that the request could have done without. Each thing changes once, so this comes to an end. */
export function dialectWantedBy(
  { status = 0, detail }: Failure,
  tried: Dialect,
  optional: string[],
): Dialect | undefined {
  if (![400, 404, 422].includes(status)) return undefined;
  const [demand] = DEMANDS.find(([, pattern]) => pattern.test(detail)) ?? [];
  if (demand) return tried[demand] ? undefined : { ...tried, [demand]: true };
  const words = detail
    .toLowerCase()
    .replace(/encrypted content/, 'encrypted_content')
    .split(/\W+/);
  // A refused signature is no refusal of its field.
  const refused = /\bsignature\b|could not be (verified|decrypted)/i.test(detail)
    ? []
    : optional.filter((name) => words.includes(name.toLowerCase()) && !tried.refusedFields.includes(name));
  return refused.length > 0 ? { ...tried, refusedFields: [...tried.refusedFields, ...refused] } : undefined;
}
