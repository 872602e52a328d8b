/** What the user is told after an import: a few sentences for a notification, and the details behind them. */
import { describeOmission, type Omission } from '../../history/import/omissions';
import type { ImportResult } from '../../history/import/read-import';
import { formatCount, plural } from '../../core/text';
import type { Report } from './report';

/** How reading went, for each file. */
export interface Readings {
  read: ({ name: string } & Pick<Extract<ImportResult, { ok: true }>, 'skipped' | 'repairs' | 'changes'>)[];
  /** A sentence on each file that could not be read. */
  problems: string[];
}

export interface ImportReport extends Report {
  /** Paragraphs. Empty if `text` says all. */
  details: string[];
}

const REPAIRS_SHOWN = 2;
const MOST_DETAILS = 12;

export function withReadings(outcome: Report, { read, problems }: Readings): ImportReport {
  // What was skipped in a chat that was here already has been told before.
  const changed = outcome.count > 0 ? read.filter(({ changes }) => changes.length > 0) : [];
  const only = read.length === 1 ? changed[0] : undefined;
  const repaired = changed.filter(({ repairs }) => repairs.length > 0);
  const moreRepairs = (only?.repairs.length ?? 0) - REPAIRS_SHOWN;
  const sentences = [
    outcome.text,
    describeSkipped(changed),
    ...(only?.repairs.slice(0, REPAIRS_SHOWN) ?? []),
    moreRepairs > 0 && `Made ${plural(moreRepairs, 'more kind')} of repair.`,
    !only && repaired.length > 0 && `Repaired parts of ${plural(repaired.length, 'file')}.`,
    problems[0],
    problems.length > 1 && `${plural(problems.length - 1, 'more file')} could not be read.`,
  ];
  const details = [
    ...problems,
    ...(only?.changes ?? changed.map(({ name, changes }) => `${name}: ${changes.join(' ')}`)),
  ];
  const unlisted = only ? 0 : details.splice(MOST_DETAILS).length;
  return {
    count: outcome.count,
    text: sentences.filter(Boolean).join(' '),
    isComplete: outcome.isComplete && problems.length === 0,
    details: unlisted > 0 ? [...details, `And ${formatCount(unlisted)} more.`] : details,
  };
}

/** One sentence for all the files. */
function describeSkipped(read: Readings['read']): string {
  const totals = new Map<Omission, number>();
  for (const { skipped } of read)
    for (const [omission, count] of skipped) totals.set(omission, (totals.get(omission) ?? 0) + count);
  const kinds = [...totals].map(([omission, count]) => describeOmission(omission, count));
  const last = kinds.pop();
  return last ? `Skipped ${[kinds.join(', '), last].filter(Boolean).join(' and ')}.` : '';
}
