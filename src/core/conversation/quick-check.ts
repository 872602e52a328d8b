/**
 * Tells quickly that a value fits a schema and has no other fields. Valibot copies what it checks, which took
 * a third of the time to read a long journal. After a "no", it still says what is wrong.
 */
import * as v from 'valibot';

type Check = (value: unknown) => boolean;

/** The fields by which valibot's schemas and actions describe themselves. */
interface Description {
  type: string;
  pipe?: Description[];
  entries?: Record<string, Description>;
  options?: Description[];
  item?: Description;
  wrapped?: Description;
  literal?: unknown;
  requirement?: unknown;
}

export function quickCheck(schema: v.GenericSchema): Check {
  return checkFor(schema);
}

function checkFor(schema: Description): Check {
  if (!schema.pipe) return stepFor(schema);
  return schema.pipe.map(checkFor).reduce((first, then) => (value) => first(value) && then(value));
}

function stepFor(step: Description): Check {
  const { type, entries, options = [], item, wrapped, literal, requirement } = step;
  if (type === 'object' && entries) return objectCheck(entries);
  if (type === 'array' && item) {
    const fits = checkFor(item);
    return (value) => Array.isArray(value) && value.every(fits);
  }
  if (type === 'optional' && wrapped) {
    const fits = checkFor(wrapped);
    return (value) => value === undefined || fits(value);
  }
  switch (type) {
    case 'variant':
      return options.map(checkFor).reduce((first, other) => (value) => first(value) || other(value));
    case 'literal':
      return (value) => value === literal;
    case 'string':
      return (value) => typeof value === 'string';
    case 'number':
      return (value) => typeof value === 'number' && !Number.isNaN(value);
    case 'non_empty':
      return (value) => (value as string).length > 0;
    case 'finite':
      return Number.isFinite;
    case 'min_value':
      return (value) => (value as number) >= (requirement as number);
    case 'max_value':
      return (value) => (value as number) <= (requirement as number);
    case 'picklist':
    case 'boolean':
    case 'custom':
      return (value) => v.is(step as v.GenericSchema, value);
    default:
      return () => false;
  }
}

function objectCheck(entries: Record<string, Description>): Check {
  const fields = Object.entries(entries).map(([name, schema]) => ({ name, fits: checkFor(schema) }));
  return (value) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
    let known = 0;
    for (const { name, fits } of fields) {
      const field = (value as Record<string, unknown>)[name];
      if (!fits(field)) return false;
      if (field !== undefined) known++;
    }
    return known === Object.keys(value).length;
  };
}
