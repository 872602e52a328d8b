/** Finding the conversations in a file of plain messages, and giving them ids that depend on content alone. */
import { formatCount, isBlank } from '../../../core/text';
import type { TransferRecord } from '../../../core/export/record';
import { otherFields, readContent } from '../content';
import { EntryWriter } from '../entries/entry-writer';
import { isList, isObject, type JsonObject, stringOf, type TopValue } from '../json-values';
import { type ImportOptions, type RepairLog, Unreadable } from '../report';
import { readTurn, type Turn, withPlainNames } from '../turns';

interface PlainList {
  messages: unknown[];
  /** The object that held the messages, if any. */
  wrapper: JsonObject;
  /** For JSON Lines, the value of each message. */
  lines?: TopValue[];
}

/** An exchange takes about 2 KB of memory besides its text, once it is stored and shown. */
const MAX_MESSAGES = 200_000;

/** An object with "messages" is a plain list, whatever other fields it shares with some tool. */
export function isPlainList(value: unknown): boolean {
  return isObject(value) && asList(value) !== undefined;
}

export function readPlainLists(
  values: TopValue[],
  options: ImportOptions,
  report: RepairLog,
): TransferRecord[] {
  const lists = findLists(values);
  const total = lists.reduce((sum, { messages }) => sum + Math.max(messages.length, 1), 0);
  if (total > MAX_MESSAGES) {
    throw new Unreadable(`The file holds more than ${formatCount(MAX_MESSAGES)} messages. Split it.`);
  }
  const records = new Map<string, TransferRecord>();
  for (const [listIndex, list] of lists.entries()) {
    const suffix = lists.length > 1 ? ` of conversation ${listIndex + 1}` : '';
    const turns = turnsOf(list, suffix, report);
    let fingerprint = '';
    for (const { role, pieces } of turns) {
      if (pieces.length > 0)
        fingerprint = options.digest(fingerprint + JSON.stringify([role, pieces], withSortedKeys));
    }
    // Lists of conversations are sorted by time, so each is dated a moment before the next.
    const at = options.now - (lists.length - 1 - listIndex);
    const writer = new EntryWriter(fingerprint.slice(0, 16), at, report);
    for (const turn of turns) writer.add(turn);
    const id = fingerprint.slice(0, 32);
    if (fingerprint) records.set(id, { id, entries: writer.finish(titleOf(list)) });
  }
  return [...records.values()];
}

/** Several lists, on lines of their own or in one array, are several conversations. */
function findLists(values: TopValue[]): PlainList[] {
  const [first] = values;
  if (!first) return [];
  if (!asList(first.value)) {
    if (values.length === 1 && !(isObject(first.value) && 'role' in withPlainNames(first.value))) {
      throw new Unreadable(
        'The file is JSON, but it is from no tool that Cairn knows, no list of messages, and no object with a list of "messages".',
      );
    }
    return [{ messages: values.map(({ value }) => value), wrapper: {}, lines: values }];
  }
  return values.flatMap(({ value, place }) => {
    const list = asList(value);
    if (!list)
      throw new Unreadable(`The value at ${place()} is not a list of messages, as the first one is.`);
    if (!isList(value) || !asList(value[0])) return [list];
    return value.map((each, index) => {
      const inner = asList(each);
      if (!inner)
        throw new Unreadable(`Cannot read conversation ${index + 1}: it has no list of "messages".`);
      return inner;
    });
  });
}

function asList(value: unknown): PlainList | undefined {
  if (isList(value)) return { messages: value, wrapper: {} };
  const wrapper = isObject(value) ? withPlainNames(value) : {};
  return isList(wrapper.messages) ? { messages: wrapper.messages, wrapper } : undefined;
}

function turnsOf(list: PlainList, suffix: string, report: RepairLog): Turn[] {
  const { wrapper, lines } = list;
  const origin = { role: 'system', place: `"system"${suffix}`, report } as const;
  const read = ['messages', 'system', titleField(list) ?? []].flat();
  const pieces = [...readContent(wrapper.system, origin), ...otherFields(wrapper, read, origin)];
  const turns = list.messages.map((message, index) => {
    const line = lines?.[index];
    const place = `message ${index + 1}${suffix}`;
    const turn = readTurn(message, place, () => (line ? `${place}, at ${line.place()}` : place), report);
    if (turn.pieces.length === 0) report.add('blank', place);
    return turn;
  });
  return [{ role: origin.role, pieces, place: origin.place }, ...turns];
}

function titleField({ wrapper }: PlainList): string | undefined {
  return ['title', 'name'].find((field) => typeof wrapper[field] === 'string' && !isBlank(wrapper[field]));
}

function titleOf(list: PlainList): string {
  const field = titleField(list);
  return field ? stringOf(list.wrapper[field]).trim() : '';
}

function withSortedKeys(_key: string, value: unknown): unknown {
  return isObject(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}
