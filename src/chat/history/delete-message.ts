/** Delete for one message. History finds its copies, and the user decides on whatever is not an exact one. */
import { withoutLines } from '../../core/conversation/erase';
import type { Attachment, Entry } from '../../core/conversation/entries';
import { causeOfFileError } from '../../core/file-error';
import { plural } from '../../core/text';
import type { ErasureChoice } from '../../history/copies/brief-lines';
import type { MessageCopies } from '../../history/copies/message-copies';
import type { Notes } from '../memory/notes';
import type { Editor } from '../ports/editor';
import type { Draft, ErasedParts, OldCopy, Store } from '../ports/store';
import type { Session } from '../session/session';
import type { Sessions } from '../session/sessions';
import { deleteMessageQuestion } from './questions';

interface Needs {
  store: Store;
  editor: Pick<Editor, 'confirmErasure' | 'chooseErasures'>;
  sessions: Sessions;
  notes: Notes;
}

export interface Deletion {
  /** The name of the conversation that it is deleted from. */
  name: string;
  target: Entry;
  copies: MessageCopies;
  chosen: ErasureChoice[];
  notes: string[];
  isEverywhere: boolean;
}

/** Undefined if the user cancels. Copies that are made while a dialog is open bring the question again. */
export async function askAboutDeletion(
  { store, editor, notes }: Needs,
  session: Session,
  target: Entry,
  oldCopies: OldCopy[],
): Promise<Deletion | undefined> {
  const name = store.reader.keyOf(session.id);
  const find = async (): Promise<MessageCopies> => {
    const drafts = [...(await store.allDrafts())].map(([key, { text, handoff }]) => ({
      name: key,
      text,
      handoff,
    }));
    const saved = (await notes.refresh()).filter(
      (note) => note.conversation === session.id && note.message !== target.id,
    );
    return store
      .askHistory('copies', { name, id: target.id, drafts, notes: saved })
      .catch((error: unknown) => {
        throw new Error(`It could not be deleted: ${causeOfFileError(error)}.`, { cause: error });
      });
  };
  for (let copies = await find(); ;) {
    const ownNotes = notes.all.filter(({ message }) => message === target.id);
    const answer = await editor.confirmErasure(
      deleteMessageQuestion(target, name, copies, oldCopies, ownNotes),
    );
    if (!answer) return undefined;
    const isEverywhere = answer === 'everywhere';
    const offered = choicesOf(copies, isEverywhere);
    const chosen = offered.length > 0 ? await editor.chooseErasures(offered) : [];
    if (!chosen) return undefined;
    const [asked, now] = [placesOf(copies), await find()];
    copies = now;
    if (placesOf(now).every((place) => asked.includes(place)))
      return { name, target, copies, chosen, notes: ownNotes.map(({ id }) => id), isEverywhere };
  }
}

/** The copies go first, so that after a failure the message is there to delete again. Gives sentences on what stays. */
export async function carryOut({ store, sessions, notes }: Needs, deletion: Deletion): Promise<string[]> {
  const { name: own, target, copies, chosen } = deletion;
  const problems =
    copies.unread > 0
      ? [`A copy may remain in ${plural(copies.unread, 'conversation')} that could not be read.`]
      : [];
  const erased = erasedBy(deletion);
  await notes.remove([
    ...deletion.notes,
    ...chosen.flatMap(({ kind, ids = [] }) => (kind === 'note' ? ids : [])),
  ]);
  const names = new Set([...erased.keys(), ...copies.forkDrafts]);
  names.delete(own);
  for (const [done, name] of [...names, own].entries()) {
    const linesIn = (kind: ErasureChoice['kind']): string[] =>
      chosen.flatMap((choice) => (choice.name === name && choice.kind === kind ? choice.text : []));
    const { ids = [], briefLines = [] } = erased.get(name) ?? {};
    const session = sessions.all().find(({ id }) => store.reader.keyOf(id) === name);
    if (ids.includes(target.id)) await session?.queue.stopReplyTo(target.id);
    const changeDraft = (draft: Draft): Draft => {
      const rest = copies.forkDrafts.includes(name) ? withoutCopyOf(target, draft) : draft;
      // A brief that is still being written has not been seen.
      const isWritten = draft.handoff !== undefined && !draft.handoffState?.stage.endsWith('writing');
      const handoff = isWritten ? withoutLines(draft.handoff ?? '', linesIn('drafted-brief')) : undefined;
      return { ...rest, text: withoutLines(rest.text, linesIn('draft')), handoff };
    };
    const stays = await store
      .erase(session?.id ?? name, ids, { briefLines, changeDraft })
      .catch((error: Error) => {
        throw done === 0
          ? error
          : new Error(`${error.message} Some of its copies are already gone.`, { cause: error });
      });
    problems.push(...stays);
    session?.composer.reload();
  }
  return problems;
}

/** By conversation, what goes from its journal. */
export function erasedBy({ copies, chosen, isEverywhere }: Deletion): Map<string, ErasedParts> {
  const erased = new Map<string, ErasedParts>();
  const from = (name: string): ErasedParts =>
    erased.get(name) ?? (erased.set(name, { ids: [], briefLines: [] }), from(name));
  for (const { name, ids, isFork } of copies.exact) if (isEverywhere || !isFork) from(name).ids.push(...ids);
  for (const { name, kind, text, ids = [] } of chosen.filter(({ kind }) => kind !== 'note'))
    if (kind === 'brief') from(name).briefLines.push(text);
    else from(name).ids.push(...ids);
  return erased;
}

/** A fork that keeps the message keeps its title too. */
function choicesOf({ choices, exact }: MessageCopies, isEverywhere: boolean): ErasureChoice[] {
  const keeps = (name: string): boolean =>
    !isEverywhere && exact.some((copy) => copy.name === name && copy.isFork);
  return choices.filter(({ name, kind }) => kind !== 'title' || !keeps(name));
}

function placesOf({ exact, choices }: MessageCopies): string[] {
  return [
    ...exact.map(({ name, isFork }) => `${name} ${isFork}`),
    ...choices.map(({ name, kind, text }) => `${name} ${kind} ${text}`),
  ];
}

function withoutCopyOf(target: Entry, draft: Draft): Draft {
  if (target.type !== 'message') return draft;
  const contentOf = (each: Attachment): string => (each.kind === 'text' ? each.text : each.data);
  const copied = new Set(target.attachments.map(contentOf));
  return {
    ...draft,
    text: draft.text.startsWith(target.text) ? draft.text.slice(target.text.length).trimStart() : draft.text,
    attachments: draft.attachments.filter((each) => !copied.has(contentOf(each))),
  };
}
