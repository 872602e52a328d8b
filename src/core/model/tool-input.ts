/** Describes a tool's input once, for both the JSON schema that the model is sent and the check of a call. */
import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import type { ToolCall, ToolDefinition } from '../conversation/entries';
import { formatCount } from '../text';

export interface ToolInput<Input> {
  jsonSchema: ToolDefinition['input_schema'];
  /** `fault` tells the model what is wrong. */
  check: (call: ToolCall) => { input: Input } | { fault: string };
}

/** Every request carries the schemas, so a limit is told only to a call that breaks it. */
const UNTOLD_LIMITS = ['max_length', 'min_value', 'non_empty', 'regex'];

export const lineNumber = wholeNumber(1);
export const flag = v.boolean('must be true or false.');

export function wholeNumber(least: number): v.GenericSchema<number> {
  const fault = `must be a whole number from ${least} up.`;
  return v.pipe(v.number(fault), v.integer(fault), v.minValue(least, fault));
}

export function line(maxLength: number): v.GenericSchema<string> {
  return v.pipe(
    v.string('must be a string.'),
    v.maxLength(maxLength, `can have at most ${formatCount(maxLength)} characters.`),
    v.regex(/^[^\r\n]*$/, 'must be one line.'),
  );
}

export function filledLine(maxLength: number): v.GenericSchema<string> {
  return v.pipe(line(maxLength), v.nonEmpty('must not be empty.'));
}

/** A field's message goes on from its name, as in "path must be one line." */
export function toolInput<Fields extends v.ObjectEntries>(
  fields: Fields,
): ToolInput<v.InferOutput<v.ObjectSchema<Fields, string>>> {
  const schema = v.object(fields, 'is required.');
  const { properties, required = [] } = toJsonSchema(schema, { ignoreActions: UNTOLD_LIMITS });
  // Small models put their numbers and flags in quotes.
  const unquoted = (field: string, value: unknown): unknown => {
    const property = properties?.[field];
    const type = typeof property === 'object' && typeof value === 'string' && property.type;
    if (type === 'boolean' && (value === 'true' || value === 'false')) return value === 'true';
    return type === 'integer' ? Number(value) : value;
  };
  return {
    jsonSchema: { type: 'object', properties, ...(required.length > 0 && { required }) },
    check: ({ name, input }) => {
      // Some models write null for what they leave out.
      const filled = Object.entries(input).filter(([, value]) => value !== null);
      const given = Object.fromEntries(filled.map(([field, value]) => [field, unquoted(field, value)]));
      const result = v.safeParse(schema, given, { abortEarly: true });
      if (result.success) return { input: result.output };
      const [issue] = result.issues;
      const field = issue.type === 'object' ? issue.expected : v.getDotPath(issue);
      return { fault: `Invalid input for ${name}: ${field} ${issue.message}` };
    },
  };
}
