/** The lossless export: see docs/export-and-import.md before changing it. */
import * as v from 'valibot';
import { type Entry, entrySchema } from '../conversation/entries';
import { withoutSpentFragments } from '../conversation/erase';
import { carriedLine } from '../conversation/read-entry';
import type { Note } from '../notes';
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
    const verbatim: string[] = [];
    for (const [index, entry] of withoutSpentFragments(entries).entries()) {
      const line = carriedLine(entry);
      if (line !== undefined && line !== JSON.stringify(JSON.parse(line))) verbatim.push(line);
      yield `${index === 0 ? '' : ','}\n        ${line ?? JSON.stringify(inSchemaOrder(entry))}`;
    }
    yield '\n      ]';
    // Parsing would change the spelling of these lines, or round their numbers, so they go as strings too.
    if (verbatim.length > 0) yield `,\n      "verbatim": ${JSON.stringify(verbatim)}`;
    yield '\n    }';
    separator = ',';
  }
  yield '\n  ]';
  if (notes.length > 0)
    yield `,\n  "notes": [\n${notes.map((note) => `    ${JSON.stringify(note)}`).join(',\n')}\n  ]`;
  yield '\n}\n';
}

/** An entry that fails the schema is still written: an export may be the last copy of it. */
function inSchemaOrder(entry: Entry): Entry {
  const parsed = v.safeParse(entrySchema, entry);
  return parsed.success ? parsed.output : entry;
}
