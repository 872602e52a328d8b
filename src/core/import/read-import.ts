/** Reading a file of conversations: Cairn's own JSON, or plain lists of messages. */
import { readExport, isExport } from './sources/cairn-export';
import { decode } from './decode';
import { parseJsonValues } from './json-values';
import { readPlainLists } from './sources/plain-lists';
import { type ImportOptions, Report, Unreadable, type Work } from './report';
import type { TransferRecord } from '../export/record';

const MAX_IMPORT_MEGABYTES = 200;
export const MAX_IMPORT_BYTES = MAX_IMPORT_MEGABYTES * 1024 * 1024;

/** `changes` and `problem` are whole sentences for the user. */
export type ImportResult =
  { ok: true; records: TransferRecord[]; changes: string[] } | { ok: false; problem: string };

/** Yields its progress, from 0 to 1, often enough for the caller to stay responsive and to cancel. */
export function* readImport(bytes: Uint8Array, options: ImportOptions): Generator<number, ImportResult> {
  if (bytes.length > MAX_IMPORT_BYTES) {
    return {
      ok: false,
      problem: `The file is larger than ${MAX_IMPORT_MEGABYTES} MB, the most that Cairn imports.`,
    };
  }
  const report = new Report();
  try {
    const text = yield* between(0, 0.1, decode(bytes));
    const values = yield* between(0.1, 0.6, parseJsonValues(text, report));
    const reader = values.some(({ value }) => isExport(value)) ? readExport : readPlainLists;
    const records = yield* between(0.6, 1, reader(values, options, report));
    if (records.length === 0) return { ok: false, problem: 'The file holds no messages.' };
    return { ok: true, records, changes: report.sentences() };
  } catch (error) {
    if (error instanceof Unreadable) return { ok: false, problem: error.message };
    throw error;
  }
}

/** Runs one stage, with its progress scaled to its share of the whole. */
function* between<Result>(from: number, to: number, work: Work<Result>): Work<Result> {
  let step = work.next();
  for (; !step.done; step = work.next()) yield from + (to - from) * step.value;
  return step.value;
}
