/** Moving conversations out of this workspace and into it. */
import { causeOfFileError } from '../../core/file-error';
import { plural } from '../../core/text';
import type { Editor } from '../ports/editor';
import type { View } from '../view/view';
import type { ConversationRecord, OldCopy, Store } from '../ports/store';
import { OLD_STATE } from './questions';
import { failures, notYetSaved, type Report, reportOf } from './report';

export interface Arrival {
  added: number;
  /** Those that this workspace had already. */
  known: number;
  /** Sentences on those that could not be read, stored or saved. */
  problems?: string[];
  /** Saving is off, so those that were added are not on the disk. */
  memoryOnly?: true;
}

/** Oldest first, so that importing the export makes the newest one current. Those that cannot be read are named. */
export async function recordsToExport(
  store: Pick<Store, 'list' | 'read'>,
  /** Undefined for all of them. */
  only: string | undefined,
): Promise<{ records: ConversationRecord[]; unread: string[] }> {
  const ids = only === undefined ? (await store.list()).map(({ id }) => id).reverse() : [only];
  const records: ConversationRecord[] = [];
  const unread: string[] = [];
  for (const id of ids) {
    try {
      const entries = await store.read(id);
      if (entries?.length) records.push({ id, entries });
    } catch (error) {
      unread.push(error instanceof Error ? error.message : String(error));
    }
  }
  return { records, unread };
}

/** Stores the conversations here, and shows the last of them. Cancelling or a failure keeps those stored so far. */
export async function importRecords(
  { store, editor }: { store: Pick<Store, 'adopt'>; editor: Pick<Editor, 'settings'> },
  view: Pick<View, 'show'>,
  records: Iterable<ConversationRecord> | AsyncIterable<ConversationRecord>,
  signal: AbortSignal,
): Promise<Arrival> {
  const arrival: Arrival = { added: 0, known: 0 };
  const refusals: string[] = [];
  const unsaved: string[] = [];
  const unread: string[] = [];
  let last: string | undefined;
  try {
    for await (const record of records) {
      if (signal.aborted) break;
      const persist = editor.settings()['history.persist'];
      const adopted = await store
        .adopt(record, { persist })
        .catch((error: unknown) => void refusals.push(causeOfFileError(error)));
      if (!adopted) continue;
      arrival[adopted.added ? 'added' : 'known']++;
      if (adopted.added && !persist) arrival.memoryOnly = true;
      if (adopted.unsaved) unsaved.push(adopted.unsaved);
      last = adopted.id;
    }
  } catch (error) {
    unread.push(`Not all of it came: ${causeOfFileError(error).replace(/\.$/, '')}.`);
  }
  if (last) await view.show(last);
  const problems = [...notYetSaved(unsaved), ...failures(refusals, 'could not be stored'), ...unread];
  return problems.length > 0 ? { ...arrival, problems } : arrival;
}

export function describeArrival(
  verb: 'Imported' | 'Recovered',
  arrival: Arrival,
  signal: AbortSignal,
): Report {
  const { added, known, memoryOnly, problems = [] } = arrival;
  const sentences = [
    signal.aborted && 'Cancelled.',
    `${verb} ${plural(added, 'conversation')}.`,
    known > 0 && `This workspace already had ${plural(known, 'conversation')}, so no copy was made.`,
    memoryOnly && 'Nothing was saved to disk, since cairn.history.persist is off.',
  ];
  return reportOf(added, sentences.filter(Boolean).join(' '), problems);
}

/** The conversations of that workspace which this one has whole on the disk, so that removing them loses nothing. */
export async function removableCopies({ oldCopies }: Store, key: string): Promise<OldCopy[]> {
  const removable: OldCopy[] = [];
  for (const copy of await oldCopies.of('all').catch(() => [])) {
    if (copy.key === key && (await oldCopies.isRedundant(copy).catch(() => false))) removable.push(copy);
  }
  return removable;
}

export async function removeOldCopies({ oldCopies }: Store, copies: OldCopy[]): Promise<Report> {
  const problems: string[] = [];
  let count = 0;
  for (const copy of copies) {
    // Checked again, since the offer may have stood for a long time.
    const stays = (await oldCopies.isRedundant(copy).catch(() => false))
      ? await oldCopies.erase(copy)
      : [`A copy stays in the history of ${copy.location}, since this workspace may not have all of it.`];
    if (stays.length === 0) count++;
    problems.push(...stays);
  }
  return reportOf(count, `Removed the old copy of ${plural(count, 'conversation')}. ${OLD_STATE}`, problems);
}
