/** The fields that a request may have, and their types. Anything else is refused. */
import * as v from 'valibot';
import { Refusal } from './refusal.mjs';

const object = (entries) =>
  v.strictObject(entries, (issue) =>
    issue.expected === 'never' ? 'Extra inputs are not permitted' : `Field required: ${issue.expected}`,
  );
const integer = (least) => v.pipe(v.number(), v.integer(), v.minValue(least));
const dictionary = v.custom(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'Input should be a valid dictionary',
);
/** Chosen by the value, so that an error names the field inside and not the union. */
const stringOrList = (item) => v.lazy((value) => (typeof value === 'string' ? v.string() : v.array(item)));

const marker = v.nullish(object({ type: v.literal('ephemeral'), ttl: v.optional(v.picklist(['5m', '1h'])) }));
const callId = v.pipe(v.string(), v.regex(/^[\w-]+$/));

const text = object({
  type: v.literal('text'),
  text: v.string(),
  citations: v.nullish(v.pipe(v.array(v.unknown()), v.empty())),
  cache_control: marker,
});

const image = object({
  type: v.literal('image'),
  source: object({
    type: v.literal('base64'),
    media_type: v.picklist(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
    data: v.string(),
  }),
  cache_control: marker,
});

const toolResult = object({
  type: v.literal('tool_result'),
  tool_use_id: callId,
  content: v.optional(stringOrList(v.variant('type', [text, image]))),
  is_error: v.optional(v.boolean()),
  status: v.optional(v.string()),
  cache_control: marker,
});

const assistantBlock = v.variant('type', [
  text,
  object({ type: v.literal('thinking'), thinking: v.string(), signature: v.string() }),
  object({ type: v.literal('redacted_thinking'), data: v.string() }),
  object({
    type: v.literal('tool_use'),
    id: callId,
    name: v.pipe(v.string(), v.nonEmpty(), v.maxLength(200)),
    input: dictionary,
    cache_control: marker,
  }),
]);

const message = v.variant('role', [
  object({ role: v.literal('user'), content: stringOrList(v.variant('type', [text, image, toolResult])) }),
  object({ role: v.literal('assistant'), content: stringOrList(assistantBlock) }),
  object({ role: v.literal('system'), content: stringOrList(text) }),
]);

const tool = object({
  name: v.pipe(v.string(), v.regex(/^[\w-]{1,64}$/)),
  description: v.optional(v.string()),
  input_schema: v.looseObject({ type: v.literal('object') }),
  strict: v.optional(v.boolean()),
  cache_control: marker,
});

const display = v.nullish(v.picklist(['summarized', 'omitted']));

const countable = {
  model: v.pipe(v.string(), v.nonEmpty()),
  messages: v.pipe(v.array(message), v.minLength(1), v.maxLength(100_000)),
  system: v.optional(stringOrList(text)),
  tools: v.optional(v.array(tool)),
  tool_choice: v.optional(
    v.variant('type', [
      object({ type: v.literal('none') }),
      object({ type: v.picklist(['auto', 'any']), disable_parallel_tool_use: v.optional(v.boolean()) }),
      object({ type: v.literal('tool'), name: v.string() }),
    ]),
  ),
  thinking: v.optional(
    v.variant('type', [
      object({ type: v.literal('adaptive'), display }),
      object({ type: v.literal('enabled'), budget_tokens: integer(1024), display }),
      object({ type: v.picklist(['disabled', 'between_tools']) }),
    ]),
  ),
  output_config: v.optional(object({ effort: v.nullish(v.string()) })),
  cache_control: marker,
};

export const COUNT_REQUEST = object(countable);

export const MESSAGE_REQUEST = object({
  ...countable,
  max_tokens: integer(0),
  stream: v.optional(v.boolean()),
  stop_sequences: v.optional(v.array(v.string())),
  metadata: v.optional(object({ user_id: v.nullish(v.string()) })),
});

export function checkShape(schema, body) {
  if (!isWellFormed(body))
    throw new Refusal('The request body is not valid JSON: unpaired surrogate in string');
  const [issue] = v.safeParse(schema, body, { abortEarly: true }).issues ?? [];
  if (issue) throw new Refusal(`${v.getDotPath(issue) ?? 'body'}: ${issue.message}`);
}

function isWellFormed(value) {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value !== 'object' || value === null) return true;
  if (Array.isArray(value)) return value.every(isWellFormed);
  return Object.keys(value).every((key) => key.isWellFormed() && isWellFormed(value[key]));
}
