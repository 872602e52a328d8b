/** Reading Cairn's own JSON. Its entries are checked, and kept as they are unless they need a repair. */
import * as v from 'valibot';
import { type Entry, entrySchema } from '../../../core/conversation/entries';
import { lineOf, readEntry } from '../../../core/conversation/read-entry';
import { type Note, noteSchema } from '../../../core/recall/notes';
import { excerpt } from '../../../core/text';
import { EXPORT_FORMAT, EXPORT_VERSION, type TransferRecord } from '../../../core/export/record';
import { EntryRepairs } from '../entries/entry-repairs';
import { parseRecord, parseValues } from '../files/json';
import type { SourceFile } from '../source';
import { isList, isObject, type JsonObject, type TopValue } from '../json-values';
import { type ImportOptions, quoted, type RepairLog, Unreadable } from '../report';

const ENTRY_LINE = /^ {8}\{"/;
const FILE_NAME = /^[\w-]{1,100}$/;

export function isExport(value: unknown): value is JsonObject {
  return isObject(value) && value.format === EXPORT_FORMAT;
}

/** A title, and then a speaker's heading. aider's history also opens with a title, and may quote anything. */
export function isMarkdownExport(text: string): boolean {
  return (
    /^# (?!aider chat started)/.test(text) &&
    /^## (?:You|Handoff from an earlier conversation) · /m.test(text)
  );
}

/** Cairn writes each entry on a line of its own. Parsing those apart leaves no limit on the size of the file. */
export function exportValues(forEachLine: SourceFile['forEachLine'], report: RepairLog): TopValue[] {
  const outline: string[] = [];
  const entries = new Map<number, unknown>();
  forEachLine((line) => {
    const comma = line.endsWith(',') ? ',' : '';
    const entry = ENTRY_LINE.test(line) && parseRecord(line.slice(0, line.length - comma.length), report);
    if (entry) entries.set(outline.length, entry);
    outline.push(entry ? `null${comma}` : line);
  });
  return parseValues(outline.join('\n'), report, entries);
}

export function readNotes(values: TopValue[]): Note[] {
  const given = values.flatMap(({ value }) => (isExport(value) ? (value.notes ?? []) : []));
  return given.map((value, index) => {
    const note = v.safeParse(noteSchema, value);
    if (!note.success)
      throw new Unreadable(`Cannot read note ${index + 1}: it needs an "id", an "at" and a "text".`);
    return note.output;
  });
}

export function readExport(values: TopValue[], options: ImportOptions, report: RepairLog): TransferRecord[] {
  const conversations = values.flatMap(conversationsOf);
  const records: TransferRecord[] = [];
  for (const [index, conversation] of conversations.entries()) {
    const name = `conversation ${index + 1}`;
    if (!isObject(conversation) || typeof conversation.id !== 'string' || !isList(conversation.entries)) {
      throw new Unreadable(`Cannot read ${name}: it needs an "id" and a list of "entries".`);
    }
    const digest = options.digest(conversation.id);
    const repairs = new EntryRepairs(digest.slice(0, 16), report);
    const given = new Map<string, Entry>();
    const entries: Entry[] = [];
    for (const [position, value] of conversation.entries.entries()) {
      const place = `entry ${position + 1} of ${name}`;
      const entry = checkedEntry(value, place);
      if (isRepeated(entry, given.get(entry.id), place)) report.add('repeatedEntry', place);
      else entries.push(repairs.repaired(entry, place));
      given.set(entry.id, entry);
    }
    const isUsable = FILE_NAME.test(conversation.id);
    if (!isUsable) report.add('conversationId', name);
    const id = isUsable ? conversation.id : digest.slice(0, 32);
    if (entries.length > 0) records.push({ id, entries });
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

function checkedEntry(value: unknown, place: string): Entry {
  const entry = readEntry(value);
  if (entry) return entry;
  const issue = v.safeParse(entrySchema, value, { abortEarly: true }).issues?.[0];
  throw new Unreadable(`Cannot read ${place}: ${issue ? describeIssue(issue) : 'it is damaged'}.`);
}

/** Two different entries with one id are refused, since one of them would be lost. */
function isRepeated(entry: Entry, earlier: Entry | undefined, place: string): boolean {
  if (earlier && lineOf(earlier) !== lineOf(entry)) {
    throw new Unreadable(`Cannot read ${place}: an earlier entry also has the id ${quoted(entry.id)}.`);
  }
  return earlier !== undefined;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = v.getDotPath(issue);
  if (!path) return 'it is not an object';
  if (issue.input === undefined) return `"${path}" is missing`;
  return `"${path}" cannot be ${typeof issue.input === 'string' ? quoted(issue.input) : excerpt(issue.received, 40)}`;
}
