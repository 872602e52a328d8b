/** A Codex thread across files: one that was rewound or forked goes on in a new file, and an index has its title. */
import path from 'node:path';
import { neighbourBytes, neighbourText, pathsUnder } from '../files/neighbours';
import { type JsonObject, objectOf, parsed, stringAt } from '../json-values';
import type { SourceFile } from '../source';

/** After the file's header come the records that it inherits, and then its own. */
export function forEachThreadRecord(file: SourceFile, visit: (record: JsonObject) => void): void {
  const seen = new Set([file.path]);
  const read = (bytes: Uint8Array | undefined, end: number): void =>
    file.forEachLogRecord((record) => {
      if (typeof record.ordinal === 'number' && record.ordinal >= end) return;
      visit(record);
      const base = record.type === 'session_meta' ? objectOf(objectOf(record.payload).history_base) : {};
      if (typeof base.thread_id !== 'string' || typeof base.end_ordinal_exclusive !== 'number') return;
      const ending = `${base.thread_id}.jsonl`;
      const earlier = rolloutsNear(file.path).find((each) => each.endsWith(ending) && !seen.has(each)) ?? '';
      seen.add(earlier);
      const inherited = neighbourBytes(earlier);
      if (inherited) read(inherited, Math.min(end, base.end_ordinal_exclusive));
      else file.report.skip('beginning');
    }, bytes);
  read(undefined, Infinity);
}

/** The index is a log, so the last name holds. */
export function indexedTitle(file: string, thread: string): string {
  const lines = neighbourText(path.join(homeOf(file), 'session_index.jsonl')).split('\n');
  const entries = lines.filter((line) => line.includes(thread)).map(parsed);
  return stringAt(
    entries.findLast((entry) => stringAt(entry, 'id') === thread),
    'thread_name',
  );
}

function rolloutsNear(file: string): string[] {
  const folders = ['sessions', 'archived_sessions'].map((name) => path.join(homeOf(file), name));
  return [
    ...pathsUnder(path.dirname(file)),
    ...folders.flatMap((each) => pathsUnder(each, { recursive: true })),
  ];
}

function homeOf(file: string): string {
  return path.dirname(file).replace(/[\\/](?:sessions(?:[\\/]\d+){3}|archived_sessions)$/, '');
}
