/** Entries as workspaceState holds them: as objects, or as a string if they carry their line. */
import type { Entry } from '../../core/conversation/entries';
import { carriedLine, readEntry } from '../../core/conversation/read-entry';
import { parseJson } from '../../disk/file-operations';

export function entryForState(entry: Entry): Entry | string {
  return carriedLine(entry) ?? entry;
}

/** Leaves out what is damaged. */
export function entriesFromState(values: readonly unknown[]): Entry[] {
  return values.flatMap(
    (value) => (typeof value === 'string' ? readEntry(parseJson(value), value) : readEntry(value)) ?? [],
  );
}
