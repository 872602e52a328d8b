/** What a server gave with a reply, to have it back with that reply. Cairn does not know what it means. */
import type { PromptBlock } from '../../core/model/api';
import { isObject, parseJson } from '../shared/json';

type Fields = Record<string, unknown>;

export interface Handback {
  /** Of chat completions: the message's own fields, those of each call, and the field that had the thinking. */
  message?: Fields;
  calls?: Fields[];
  thinkingField?: string;
  /** Of the Responses API: the reply's items, without the texts and arguments that its blocks hold. */
  items?: Fields[];
}

/** Cairn 0.1 stored only OpenRouter's list. */
export function handbackIn(blocks: PromptBlock[]): Handback & { thinking?: string } {
  const block = blocks.find((each) => each.type === 'thinking');
  const stored = parseJson(block?.signature ?? '');
  if (Array.isArray(stored)) return { message: { reasoning_details: stored } };
  if (!isObject(stored)) return {};
  const list = (value: unknown): Fields[] | undefined =>
    Array.isArray(value) ? value.filter(isObject) : undefined;
  const { message, calls, thinkingField, items } = stored;
  return {
    message: isObject(message) ? message : undefined,
    calls: list(calls),
    items: list(items),
    ...(typeof thinkingField === 'string' && { thinkingField, thinking: block?.thinking }),
  };
}

export function without(fields: Fields, names: Iterable<string>): Fields {
  const unwanted = new Set(names);
  return Object.fromEntries(
    Object.entries(fields).filter(
      ([name, value]) => !unwanted.has(name) && value !== null && value !== undefined,
    ),
  );
}
