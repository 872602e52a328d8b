/** One message of a plain list, in the Messages API's form or in OpenAI's, as a turn. */
import { isBlank } from '../../core/text';
import {
  type Origin,
  otherFields,
  type ContentPiece,
  readContent,
  type Role,
  toolCall,
  toolResult,
} from './content';
import { isList, isObject, type JsonObject } from './json-values';
import { quoted, type RepairLog, Unreadable } from './report';

export interface Turn {
  role: Role;
  pieces: ContentPiece[];
  /** "message 3". */
  place: string;
}

const ROLES = new Map<string, Role>([
  ['user', 'user'],
  ['human', 'user'],
  ['tool', 'user'],
  ['function', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
  ['system', 'system'],
  ['developer', 'system'],
]);

/** `locate` gives a fuller place for an error. */
export function readTurn(value: unknown, place: string, locate: () => string, report: RepairLog): Turn {
  const unreadable = (cause: string): Unreadable => new Unreadable(`Cannot read ${locate()}: ${cause}.`);
  if (!isObject(value)) throw unreadable('it is not an object with a "role" and a "content"');
  const message = withPlainNames(value);
  if (typeof message.role !== 'string') throw unreadable('it has no "role"');
  const roleName = message.role.trim().toLowerCase();
  const role = ROLES.get(roleName);
  if (!role) throw unreadable(`its role is ${quoted(message.role)}, not "user", "assistant" or "system"`);

  const origin = { role, place, report };
  const read = ['role', 'content'];
  const pieces: ContentPiece[][] = [];
  if (roleName === 'tool' || roleName === 'function') {
    read.push('tool_call_id', 'name');
    pieces.push(toolResult(message.tool_call_id, message.content, false, origin));
  } else {
    pieces.push(readContent(message.content, origin));
  }
  const calls = role === 'assistant' ? (message.tool_calls ?? message.function_call) : undefined;
  if (calls) {
    read.push(message.tool_calls ? 'tool_calls' : 'function_call');
    pieces.push((isList(calls) ? calls : [calls]).flatMap((call) => functionCall(call, origin)));
  } else if (message.content === undefined) {
    throw unreadable('it has no "content"');
  }
  pieces.push(otherFields(message, read, origin));
  return { role, pieces: pieces.flat(), place };
}

/** `Role` and `Content`, as some serialisers write them, are `role` and `content`. */
export function withPlainNames(object: JsonObject): JsonObject {
  const fields = Object.entries(object);
  const renamed = Object.fromEntries(fields.map(([name, value]) => [name.trim().toLowerCase(), value]));
  return Object.keys(renamed).length === fields.length ? renamed : object;
}

function functionCall(call: unknown, origin: Origin): ContentPiece[] {
  if (!isObject(call)) return readContent(call, origin);
  const { name, arguments: input } = isObject(call.function) ? call.function : call;
  if (input === undefined) return readContent(call, origin);
  return [toolCall(call.id, name, typeof input === 'string' ? parseArguments(input) : input, origin)];
}

/** Arguments are JSON inside a string. Those that do not parse cleanly stay a string. */
export function parseArguments(text: string): unknown {
  if (isBlank(text)) return {};
  try {
    return JSON.parse(text, (key, value: unknown) => {
      const isBroken = !key.isWellFormed() || (typeof value === 'string' && !value.isWellFormed());
      if (isBroken) throw new SyntaxError('Half of a character');
      return value;
    });
  } catch {
    return text;
  }
}
