/** Moving conversations out of this workspace and into it. */
import { ENTRY_TRAITS } from '../../core/conversation/entry-traits';
import { causeOfFileError } from '../../core/file-error';
import type { Note } from '../../core/recall/notes';
import { plural } from '../../core/text';
import type { Notes } from '../memory/notes';
import type { Editor } from '../ports/editor';
import type { System } from '../ports/system';
import type { Sessions } from '../session/sessions';
import type { ConversationRecord, OldCopy, OtherWorkspace, Store } from '../ports/store';
import { OLD_STATE } from './questions';
import { failures, notYetSaved, type Report, reportOf } from './report';

export interface Arrival {
  added: number;
  /** Those that this workspace had already. */
  known: number;
  /** Those that it had, and that gained something. */
  grown?: number;
  /** Drafts that have no conversation yet. */
  drafts?: number;
  notes?: number;
  /** Sentences on those that could not be read, stored or saved. */
  problems?: string[];
  /** Saving is off, so those that were added are not on the disk. */
  memoryOnly?: true;
}

interface ImportNeeds {
  store: Pick<Store, 'adopt' | 'keepInMemory' | 'locate'>;
  editor: Pick<Editor, 'settings'>;
  system: Pick<System, 'now'>;
  views: { activityOf(id: string): string | undefined };
  sessions: Pick<Sessions, 'all'>;
}

/** Oldest first, so that importing the export makes the newest one current. Those that cannot be read are named. */
export async function recordsToExport(
  store: Pick<Store, 'list' | 'read'>,
  /** Undefined for all of them. */
  only: string | string[] | undefined,
): Promise<{ records: ConversationRecord[]; unread: string[] }> {
  const ids = only === undefined ? (await store.list()).map(({ id }) => id).reverse() : [only].flat();
  const records: ConversationRecord[] = [];
  const unread: string[] = [];
  for (const id of ids) {
    try {
      const entries = (await store.read(id))?.filter(({ type }) => ENTRY_TRAITS[type].isExported);
      if (entries?.length) records.push({ id, entries });
    } catch (error) {
      unread.push(error instanceof Error ? error.message : String(error));
    }
  }
  return { records, unread };
}

/** Stores the conversations here, and shows the last of them. Cancelling or a failure keeps those stored so far. */
export async function importRecords(
  { store, editor, system, views, sessions }: ImportNeeds,
  view: { show(id: string): Promise<unknown> },
  records: Iterable<ConversationRecord> | AsyncIterable<ConversationRecord>,
  signal: AbortSignal,
  /** Is told how many conversations are done, fractions included. */
  advance?: (done: number) => void,
): Promise<Arrival> {
  const arrival: Arrival = { added: 0, known: 0 };
  const arrived: { id: string; kind: 'drafts' | 'grown' | 'added' | 'known' }[] = [];
  const refusals: string[] = [];
  const unsaved: string[] = [];
  const unread: string[] = [];
  let last: string | undefined;
  // Reading it back in order to show it would hold its text in memory twice.
  let releaseLast: (() => void) | undefined;
  let done = 0;
  try {
    for await (const record of records) {
      if (signal.aborted) break;
      const persist = editor.settings()['history.persist'];
      releaseLast?.();
      releaseLast = store.keepInMemory(record.id);
      const adopted = await store
        .adopt(record, {
          persist,
          arrivedAt: system.now(),
          signal,
          advance: (share) => advance?.(done + share),
          isReplying: (id) => (views.activityOf(id) ?? 'unread') !== 'unread',
        })
        .catch((error: unknown) => void refusals.push(causeOfFileError(error)));
      advance?.(++done);
      const isDraft = record.entries.length === 0;
      if (!adopted || (isDraft && !adopted.added)) continue;
      const kind = isDraft ? 'drafts' : adopted.grown ? 'grown' : adopted.added ? 'added' : 'known';
      arrived.push({ id: adopted.id, kind });
      if (adopted.added && !persist) arrival.memoryOnly = true;
      if (adopted.unsaved) unsaved.push(adopted.unsaved);
      if (record.draft)
        sessions
          .all()
          .find(({ id }) => id === adopted.id)
          ?.composer.reload();
    }
  } catch (error) {
    if (!signal.aborted) unread.push(`Not all of it came: ${causeOfFileError(error).replace(/\.$/, '')}.`);
  }
  try {
    for (const { id, kind } of arrived) {
      if (await store.locate(id).catch(() => id)) [arrival[kind], last] = [(arrival[kind] ?? 0) + 1, id];
      else refusals.push('a Clear ran meanwhile');
    }
    if (last) await view.show(last);
  } finally {
    releaseLast?.();
  }
  const problems = [...notYetSaved(unsaved), ...failures(refusals, 'could not be stored'), ...unread];
  return problems.length > 0 ? { ...arrival, problems } : arrival;
}

export async function withNotes(
  arrival: Arrival,
  notes: Pick<Notes, 'add'>,
  arriving: Note[] | Promise<Note[]>,
): Promise<Arrival> {
  try {
    return { ...arrival, notes: await notes.add(await arriving) };
  } catch (error) {
    const problem = `The notes did not come. ${error instanceof Error ? error.message : String(error)}`;
    return { ...arrival, problems: [...(arrival.problems ?? []), problem] };
  }
}

/** Such as "2 conversations and 1 draft". */
export function contentsOf({
  conversations,
  drafts,
}: Pick<OtherWorkspace, 'conversations' | 'drafts'>): string {
  const parts = [
    (conversations > 0 || drafts === 0) && plural(conversations, 'conversation'),
    drafts > 0 && plural(drafts, 'draft'),
  ];
  return parts.filter(Boolean).join(' and ');
}

export function describeArrival(
  verb: 'Imported' | 'Recovered',
  arrival: Arrival,
  signal: AbortSignal,
): Report {
  const { added, known, grown = 0, drafts = 0, notes = 0, memoryOnly, problems = [] } = arrival;
  const sentences = [
    signal.aborted && 'Cancelled.',
    (added + drafts > 0 || grown + notes + known === 0) &&
      `${verb} ${contentsOf({ conversations: added, drafts })}.`,
    grown > 0 && `Added what was new to ${plural(grown, 'conversation')}.`,
    notes > 0 && `${verb} ${plural(notes, 'note')}.`,
    signal.aborted &&
      added + grown > 0 &&
      'The last may lack its end. Run the command again to bring the rest.',
    known > 0 &&
      `This workspace already had ${plural(known, 'conversation')} from there, so no copy was made.`,
    memoryOnly && 'Nothing was saved to disk, since cairn.history.persist is off.',
  ];
  return reportOf(added + grown, sentences.filter(Boolean).join(' '), problems);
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
  for (const key of new Set(copies.map((copy) => copy.key)))
    await oldCopies
      .removeNotesAndDrafts(key)
      .catch((error: unknown) =>
        problems.push(`Some notes or drafts stay there: ${causeOfFileError(error)}.`),
      );
  return reportOf(count, `Removed the old copy of ${plural(count, 'conversation')}. ${OLD_STATE}`, problems);
}
