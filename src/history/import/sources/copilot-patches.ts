/** Copilot Chat's patch log: a first state, and then one change to it on each line. */
import { isList, isObject, type JsonObject, listOf, stringOf } from '../json-values';

const [SET, APPEND, DELETE] = [1, 2, 3];

/** False if the patch is of an unknown kind, or names a place that the state lacks. */
export function applyPatch(state: JsonObject, { kind, k: path, v: value, i: length }: JsonObject): boolean {
  const keys = listOf(path).map(stringOf);
  const key = keys.pop();
  const parent = keys.reduce<unknown>(memberOf, state);
  if (key === undefined || key === '__proto__') return false;
  let replacement = kind === SET ? value : undefined;
  if (kind === APPEND) {
    const list = listOf(memberOf(parent, key));
    if (typeof length === 'number' && length >= 0) list.splice(length);
    for (const item of listOf(value)) list.push(item);
    replacement = list;
  } else if (kind !== SET && kind !== DELETE) {
    return false;
  }
  if (isObject(parent)) parent[key] = replacement;
  else if (isList(parent) && /^\d+$/.test(key) && Number(key) <= parent.length)
    parent[Number(key)] = replacement;
  else return false;
  return true;
}

function memberOf(parent: unknown, key: string): unknown {
  return (isObject(parent) || isList(parent)) && Object.hasOwn(parent, key)
    ? (parent as JsonObject)[key]
    : undefined;
}
