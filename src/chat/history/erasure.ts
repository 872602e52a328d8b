/** Clear, Undo Clear, Delete and expiry: everything that erases. */
import { causeOfFileError } from '../../core/file-error';
import { plural } from '../../core/text';
import { serial } from '../../core/serial';
import type { Note } from '../../core/recall/notes';
import type { Notes } from '../memory/notes';
import { messageOf } from '../models/change-settings';
import type { Editor } from '../ports/editor';
import type { ClearedConversation, OldCopy, Store, Summary } from '../ports/store';
import type { System } from '../ports/system';
import type { Sessions } from '../session/sessions';
import { askAboutDeletion, carryOut, erasedBy } from './delete-message';
import type { Session } from '../session/session';
import { withoutErasedSince, withRelatives } from './erased-since';
import {
  clearQuestion,
  deleteConversationQuestion,
  placesOf,
  undoableDeleteQuestion,
  withNotesOffer,
} from './questions';
import { failures, notYetSaved, type Report, reportOf } from './report';
import { type Undoable, UndoStack } from './undo-stack';

const DAY_MS = 86_400_000;
const NOTHING_TO_UNDO = 'There is nothing to undo. Undo Clear keeps only the latest Clears of this window.';

interface Needs {
  store: Store;
  editor: Pick<Editor, 'settings' | 'confirmErasure' | 'chooseErasures' | 'showError'>;
  system: System;
  sessions: Sessions;
  views: {
    forget(id: string): void;
    all(): {
      session?: Session;
      current(): Promise<unknown>;
      returnToRestored(by: 'this-window'): Promise<unknown>;
    }[];
  };
  notes: Notes;
}

interface ClearOptions {
  canUndo: boolean;
  /** Those that go too. */
  notes?: readonly Note[];
}

export class Erasure {
  private readonly inOrder = serial();
  private readonly undoable = new UndoStack();

  constructor(private readonly needs: Needs) {}

  /** Clears conversation `id`, or all of them. Undefined if the user cancels. */
  async confirmAndClear(id: string | undefined): Promise<Report | undefined> {
    const { store, editor } = this.needs;
    const ids = id === undefined ? 'all' : [id];
    const { copies, problems } = await this.findCopies(ids);
    const notes = await this.notesOf(ids);
    const answer = await editor.confirmErasure(
      withNotesOffer(await clearQuestion(store, id, copies), notes, id === undefined),
    );
    if (!answer) return undefined;
    const report = await this.clear(ids, { canUndo: true, notes: answer === 'with-notes' ? notes : [] });
    return this.settleCopies(report, copies, answer, problems);
  }

  /** Undefined if the user cancels. */
  async confirmAndDeleteConversation(summary: { id: string; title: string }): Promise<Report | undefined> {
    const { store, editor } = this.needs;
    const { copies, problems } = await this.findCopies([summary.id]);
    const notes = await this.notesOf([summary.id]);
    const answer = await editor.confirmErasure(
      withNotesOffer(await deleteConversationQuestion(store, summary, copies), notes),
    );
    if (!answer) return undefined;
    const report = await this.clear([summary.id], {
      canUndo: false,
      notes: answer === 'with-notes' ? notes : [],
    });
    return this.settleCopies(report, copies, answer, problems);
  }

  /** Asks first only if some of the text stays elsewhere. Undefined if the user cancels then. */
  async deleteUndoably(ids: string[]): Promise<Report | undefined> {
    const { store, editor } = this.needs;
    const { copies, problems } = await this.findCopies(ids);
    const notes = await this.notesOf(ids);
    const question = await undoableDeleteQuestion(store, ids, copies, notes);
    const answer = question ? await editor.confirmErasure(withNotesOffer(question, notes)) : 'here';
    if (!answer) return undefined;
    const report = await this.clearSaying(
      ids,
      { canUndo: true, notes: answer === 'with-notes' ? notes : [] },
      (what) => `Deleted ${what}.`,
    );
    return this.settleCopies(report, copies, answer, problems);
  }

  canUndo(number: number | undefined): boolean {
    return number !== undefined && this.undoable.get(number) !== undefined;
  }

  /** Erases an exchange, a carried pin, a note or a brief, with its copies. */
  async confirmAndDeleteMessage(session: Session, id: string): Promise<void> {
    const { store, editor } = this.needs;
    const target = session.conversation.entry(id);
    if (!target) return;
    if (session.conversation.essential)
      throw new Error('It could not be deleted: a newer version of Cairn wrote this conversation.');
    const { copies, problems } = await this.findCopies([session.id], id);
    const deletion = await askAboutDeletion(this.needs, session, target, copies);
    if (!deletion) return;
    await this.inOrder(() => carryOut(this.needs, deletion).finally(() => this.forgetQuotes())).then(
      (stays) => problems.push(...stays),
    );
    const erased = [...erasedBy(deletion).values()];
    const parts = {
      ids: erased.flatMap(({ ids }) => ids),
      briefLines: erased.flatMap(({ briefLines }) => briefLines),
    };
    for (const copy of deletion.isEverywhere ? copies : [])
      problems.push(...(await store.oldCopies.erase(copy, parts)));
    if (problems.length > 0) editor.showError(reportOf(1, 'It was deleted here.', problems).text);
  }

  clear(ids: string[] | 'all', options: ClearOptions): Promise<Report> {
    return this.clearSaying(ids, options, (what) => `Cleared ${what}.`);
  }

  /** Brings back what a Clear took, by default the last. What cannot come back now is kept for another try. */
  undoClear(which?: number): Promise<Report> {
    return this.inOrder(async () => {
      const { store, system, views } = this.needs;
      const number = which ?? this.undoable.latest ?? 0;
      const clear = this.undoable.get(number);
      if (!clear) return reportOf(0, NOTHING_TO_UNDO, []);
      this.undoable.drop(number);
      const returning = new Set(clear.conversations.map(({ id }) => id));
      const left: Undoable[] = [];
      const refusals: string[] = [];
      const unsaved: string[] = [];
      for (const cleared of clear.conversations) {
        try {
          const stamp = { id: system.newId(), at: system.now() };
          const adopted = await store.restore(
            await withoutErasedSince(this.needs, cleared, returning, stamp),
          );
          if (adopted.unsaved) unsaved.push(adopted.unsaved);
        } catch (error) {
          left.push(cleared);
          refusals.push(causeOfFileError(error instanceof Error ? (error.cause ?? error) : error));
        }
      }
      const problems: string[] = [];
      const notes = await this.needs.notes
        .add(clear.notes)
        .catch((error: unknown) => void problems.push(messageOf(error)));
      const isIncomplete = left.length > 0 || notes === undefined;
      if (isIncomplete)
        this.undoable.push({ conversations: left, notes: notes === undefined ? clear.notes : [] }, number);
      await this.forgetQuotes();
      await Promise.all(views.all().map((view) => view.returnToRestored('this-window')));
      const restored = clear.conversations.filter((each) => !left.includes(each));
      const count = restored.length + (notes ?? 0);
      return reportOf(
        count,
        count > 0 ? `Restored ${counted(restored, notes ?? 0)}.` : 'Nothing was restored.',
        [
          ...notYetSaved(unsaved),
          ...failures(refusals, 'could not be restored'),
          ...problems,
          ...(isIncomplete ? ['Run Undo Clear again to retry.'] : []),
        ],
      );
    });
  }

  /** Clears the unstarred conversations that have been idle for longer than `cairn.history.keepDays`, if there are any. */
  async expire(): Promise<Report | undefined> {
    const { store, editor, system } = this.needs;
    const days = editor.settings()['history.keepDays'];
    if (days === 0) return undefined;
    const all = new Map((await store.list()).map((summary) => [summary.id, summary]));
    const isInUse = ({ activeAt, arrivedAt = 0, starred }: Summary): boolean =>
      starred || system.now() - Math.max(activeAt, arrivedAt) <= days * DAY_MS;
    // A conversation in use can still look up those that it came from.
    const spared = new Set([...all.values()].filter(isInUse).map(({ id }) => id));
    for (const id of spared) spared.add(all.get(id)?.origin?.id ?? id);
    const idle = [...all.values()].filter(({ id }) => !spared.has(id));
    if (idle.length === 0) return undefined;
    // The Settings editor saves "1" on the way to "100", so this can be undone like any Clear.
    return this.clearSaying(
      idle.map(({ id }) => id),
      { canUndo: true },
      (what) => `Erased ${what} idle for more than ${plural(days, 'day')} (cairn.history.keepDays).`,
    );
  }

  private clearSaying(
    ids: string[] | 'all',
    { canUndo, notes = [] }: ClearOptions,
    say: (what: string) => string,
  ): Promise<Report> {
    return this.inOrder(async () => {
      const { store, sessions, views } = this.needs;
      const open = sessions.all().filter(({ id }) => ids === 'all' || ids.includes(id));
      for (const session of open) {
        session.isBeingCleared = true;
        session.handoff.interrupt();
        await session.queue.stop();
      }
      const { cleared, refusals, leftovers } = await store.clear(ids).finally(() => {
        for (const session of open) session.isBeingCleared = session.isCleared;
      });
      const gone = await this.needs.notes.remove(notes.map(({ id }) => id)).then(
        () => notes,
        (error: unknown) => (leftovers.push(messageOf(error)), []),
      );
      const count = cleared.length + gone.length;
      const undo =
        canUndo && count > 0
          ? this.undoable.push({ conversations: await withRelatives(store, cleared), notes: gone })
          : undefined;
      await this.forgetQuotes();
      for (const { id } of cleared) views.forget(id);
      await Promise.all(views.all().flatMap((view) => (view.session ? view.current() : [])));
      const nothing = refusals.length > 0 ? 'Nothing was cleared.' : 'There was nothing to clear.';
      const problems = [...failures(refusals, 'could not be cleared'), ...leftovers];
      return { ...reportOf(count, count > 0 ? say(counted(cleared, gone.length)) : nothing, problems), undo };
    });
  }

  private async notesOf(ids: string[] | 'all'): Promise<Note[]> {
    return (await this.needs.notes.refresh()).filter(
      ({ conversation = '' }) => ids === 'all' || ids.includes(conversation),
    );
  }

  private async forgetQuotes(): Promise<void> {
    const refresh = async (session: Session): Promise<void> => {
      await session.refreshSources();
      if (session.related.offer) await session.related.lookFor();
    };
    await Promise.all(this.needs.sessions.all().map(refresh));
  }

  /** Another workspace that cannot be read must not keep the user from erasing here. */
  private findCopies(
    ids: string[] | 'all',
    message?: string,
  ): Promise<{ copies: OldCopy[]; problems: string[] }> {
    return this.needs.store.oldCopies.of(ids, message).then(
      (copies) => ({ copies, problems: [] }),
      (error: unknown) => ({
        copies: [],
        problems: [`Other workspaces could not be checked for copies: ${causeOfFileError(error)}.`],
      }),
    );
  }

  private async settleCopies(
    report: Report,
    copies: OldCopy[],
    answer: 'here' | 'everywhere' | 'with-notes',
    problems: string[],
  ): Promise<Report> {
    const stay =
      answer !== 'everywhere' && copies.length > 0
        ? ` A copy stays in the history of ${placesOf(copies)}.`
        : '';
    if (answer === 'everywhere')
      for (const copy of copies) problems.push(...(await this.needs.store.oldCopies.erase(copy)));
    const settled = reportOf(report.count, report.text + stay, problems);
    return { ...report, ...settled, isComplete: settled.isComplete && report.isComplete };
  }
}

/** Such as "2 conversations and 1 draft". The draft of a conversation that has begun is part of it. */
function counted(cleared: ClearedConversation[], notes: number): string {
  const drafts = cleared.filter(({ entries }) => entries.length === 0).length;
  const conversations = cleared.length - drafts;
  return [
    conversations && plural(conversations, 'conversation'),
    drafts && plural(drafts, 'draft'),
    notes && plural(notes, 'note'),
  ]
    .filter(Boolean)
    .join(' and ');
}
