/** Describes a tool's input once, for both the JSON schema that the model is sent and the check of a call. */
import * as v from 'valibot';
import type { ToolCall, ToolDefinition } from '../../core/conversation/entries';
import { formatCount } from '../../core/text';
import { Refusal } from '../refusal';

interface Field<Value> {
  type: 'string' | 'integer';
  isRequired: boolean;
  schemaFor: (name: string) => v.GenericSchema<unknown, Value>;
}

export interface ToolInput<Input> {
  jsonSchema: ToolDefinition['input_schema'];
  /** Throws a refusal that tells the model what is wrong. */
  check: (call: ToolCall) => Input;
}

export function requiredLine(maxLength: number): Field<string> {
  return {
    type: 'string',
    isRequired: true,
    schemaFor: (name) => v.pipe(line(name, maxLength), v.nonEmpty(`${name} must not be empty.`)),
  };
}

/** Empty if it is not given. */
export function optionalLine(maxLength: number): Field<string> {
  return { type: 'string', isRequired: false, schemaFor: (name) => v.nullish(line(name, maxLength), '') };
}

/** 1 if it is not given. */
export const optionalLineNumber: Field<number> = {
  type: 'integer',
  isRequired: false,
  schemaFor: (name) => {
    const fault = `${name} must be a whole number from 1 up.`;
    return v.nullish(v.pipe(v.number(fault), v.safeInteger(fault), v.minValue(1, fault)), 1);
  },
};

export function toolInput<Input>(fields: { [Name in keyof Input]: Field<Input[Name]> }): ToolInput<Input> {
  const named = Object.entries<Field<unknown>>(fields);
  const properties = Object.fromEntries(named.map(([name, { type }]) => [name, { type }]));
  const required = named.flatMap(([name, { isRequired }]) => (isRequired ? name : []));
  const schema = v.object(
    Object.fromEntries(named.map(([name, { schemaFor }]) => [name, schemaFor(name)])),
    (issue) => `${issue.expected} is required.`,
  );
  return {
    jsonSchema: { type: 'object', properties, ...(required.length > 0 && { required }) },
    check: (call) => {
      const result = v.safeParse(schema, call.input, { abortEarly: true });
      if (!result.success) throw new Refusal(`Invalid input for ${call.name}: ${result.issues[0].message}`);
      return result.output as Input;
    },
  };
}

function line(name: string, maxLength: number): v.GenericSchema<string> {
  return v.pipe(
    v.string(`${name} must be a string.`),
    v.maxLength(maxLength, `${name} can have at most ${formatCount(maxLength)} characters.`),
    v.regex(/^[^\r\n]*$/, `${name} must be one line.`),
  );
}
