/** The lossless export: see docs/contributing/formats.md before changing it. */
import * as v from 'valibot';
import { type Entry, entrySchema } from '../conversation/entries';
import { withoutSpentFragments } from '../conversation/erase';
import { lineOf } from '../conversation/read-entry';
import type { Note } from '../recall/notes';
import { EXPORT_FORMAT, EXPORT_VERSION, type TransferRecord } from './record';

/** The file in pieces, with one entry on each line. The same history always gives the same bytes. */
export function* jsonExport(
  records: Iterable<TransferRecord>,
  notes: readonly Note[] = [],
): Iterable<string> {
  yield `{\n  "format": "${EXPORT_FORMAT}",\n  "version": ${EXPORT_VERSION},\n  "conversations": [`;
  let separator = '';
  for (const { id, entries } of records) {
    yield `${separator}\n    {\n      "id": ${JSON.stringify(id)},\n      "entries": [`;
    for (const [index, entry] of withoutSpentFragments(entries).entries())
      yield `${index === 0 ? '' : ','}\n        ${exportedLine(entry)}`;
    yield '\n      ]\n    }';
    separator = ',';
  }
  yield '\n  ]';
  if (notes.length > 0)
    yield `,\n  "notes": [\n${notes.map((note) => `    ${JSON.stringify(note)}`).join(',\n')}\n  ]`;
  yield '\n}\n';
}

/** In the schema's order, unless the schema would leave something out: an export may be the last copy of it. */
function exportedLine(entry: Entry): string {
  const line = lineOf(entry);
  const parsed = v.safeParse(entrySchema, entry);
  const ordered = parsed.success ? JSON.stringify(parsed.output) : line;
  return ordered.length === line.length ? ordered : line;
}
