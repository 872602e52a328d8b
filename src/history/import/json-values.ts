/** Looking into JSON of which nothing is known. A missing or mistyped part reads as empty. */

export type JsonObject = Record<string, unknown>;

/** A value at the top of the file. */
export interface TopValue {
  value: unknown;
  place: () => string;
}

export const MAX_DEPTH = 64;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is unknown[] {
  return Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return isList(value) ? value : [];
}

export function objectsOf(value: unknown): JsonObject[] {
  return listOf(value).filter(isObject);
}

export function stringOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** The string at a path of field names. */
export function stringAt(value: unknown, ...path: string[]): string {
  return stringOf(path.reduce((parent, field) => objectOf(parent)[field], value));
}

/** `text` as JSON, or undefined if it is none. */
export function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The first string field of that name in JSON that may be cut short. */
export function firstField(json: string, name: string): string {
  return stringOf(
    parsed(new RegExp(`"${name}"\\s*:\\s*("(?:[^"\\\\]|\\\\.){0,4096}")`).exec(json)?.[1] ?? ''),
  );
}
