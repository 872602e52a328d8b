/** Reading Cairn's own JSON. Its entries are checked, and otherwise kept as they are. */
import * as v from 'valibot';
import { type Entry, entrySchema } from '../../conversation/entries';
import { excerpt } from '../../text';
import { EXPORT_FORMAT, EXPORT_VERSION, type TransferRecord } from '../record';
import { isList, isObject, type JsonObject, type TopValue } from './json-values';
import { type ImportOptions, quoted, type Report, Unreadable, type Work } from './report';

const FILE_NAME = /^[\w-]{1,100}$/;
const ENTRIES_PER_STEP = 500;

export function isExport(value: unknown): value is JsonObject {
  return isObject(value) && value.format === EXPORT_FORMAT;
}

export function* readExport(
  values: TopValue[],
  options: ImportOptions,
  report: Report,
): Work<TransferRecord[]> {
  const conversations = values.flatMap(conversationsOf);
  const records: TransferRecord[] = [];
  for (const [index, conversation] of conversations.entries()) {
    const name = `conversation ${index + 1}`;
    if (!isObject(conversation) || typeof conversation.id !== 'string' || !isList(conversation.entries)) {
      throw new Unreadable(`Cannot read ${name}: it needs an "id" and a list of "entries".`);
    }
    const entries = new Map<string, Entry>();
    for (const [position, value] of conversation.entries.entries()) {
      if (position % ENTRIES_PER_STEP === 0) {
        yield (index + position / conversation.entries.length) / conversations.length;
      }
      addEntry(entries, value, `entry ${position + 1} of ${name}`, report);
    }
    const isUsable = FILE_NAME.test(conversation.id);
    if (!isUsable) report.add('conversationId', name);
    const id = isUsable ? conversation.id : options.digest(conversation.id).slice(0, 32);
    if (entries.size > 0) records.push({ id, entries: [...entries.values()] });
  }
  return records;
}

function conversationsOf({ value, place }: TopValue): unknown[] {
  if (!isExport(value)) throw new Unreadable(`The value at ${place()} is not part of Cairn's export.`);
  const { version, conversations } = value;
  if (typeof version === 'number' && version > EXPORT_VERSION) {
    throw new Unreadable(
      `A newer Cairn wrote this file: it has format ${version}, and this Cairn reads format ${EXPORT_VERSION}. ` +
        'Update Cairn to import it.',
    );
  }
  if (version !== EXPORT_VERSION)
    throw new Unreadable(`The export's "version" must be the number ${EXPORT_VERSION}.`);
  if (!isList(conversations)) throw new Unreadable('The export has no list of "conversations".');
  return conversations;
}

function addEntry(entries: Map<string, Entry>, value: unknown, place: string, report: Report): void {
  const parsed = v.safeParse(entrySchema, value, { abortEarly: true });
  if (!parsed.success) throw new Unreadable(`Cannot read ${place}: ${describeIssue(parsed.issues[0])}.`);
  const entry = parsed.output;
  const earlier = entries.get(entry.id);
  if (earlier && JSON.stringify(earlier) !== JSON.stringify(entry)) {
    throw new Unreadable(`Cannot read ${place}: an earlier entry also has the id ${quoted(entry.id)}.`);
  }
  if (earlier) report.add('repeatedEntry', place);
  for (const field of isObject(value) ? Object.keys(value) : []) {
    if (!Object.hasOwn(entry, field)) report.add('droppedField', quoted(field));
  }
  entries.set(entry.id, entry);
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (!path) return 'it is not an object';
  if (issue.input === undefined) return `"${path}" is missing`;
  return `"${path}" cannot be ${typeof issue.input === 'string' ? quoted(issue.input) : excerpt(issue.received, 40)}`;
}
