/** Entries as workspaceState holds them: as objects, or as their lines if this Cairn cannot read them. */
import type { Entry } from '../../core/conversation/entries';
import { readEntry } from '../../core/conversation/read-entry';
import { parseJson } from '../../disk/file-operations';

export function entryForState(entry: Entry): Entry | string {
  return entry.type === 'unknown' ? entry.line : entry;
}

/** Leaves out what is damaged. */
export function entriesFromState(values: readonly unknown[]): Entry[] {
  return values.flatMap(
    (value) => (typeof value === 'string' ? readEntry(parseJson(value), value) : readEntry(value)) ?? [],
  );
}
