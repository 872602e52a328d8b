/** The questions before Clear and Delete. Each says what else goes, and where any of the text stays. */
import type { Entry } from '../../core/conversation/entries';
import type { Note } from '../../core/recall/notes';
import { plural } from '../../core/text';
import type { MessageCopies } from '../../history/copies/message-copies';
import type { ErasureQuestion } from '../ports/editor';
import type { OldCopy, Store } from '../ports/store';
import { quotedTitle } from './report';

export const OLD_STATE =
  "The editor's own storage for that workspace keeps its newest messages until Cairn is opened there again.";
const FINAL = 'This cannot be undone.';

export async function clearQuestion(
  store: Store,
  id: string | undefined,
  copies: OldCopy[],
): Promise<ErasureQuestion> {
  const question =
    id === undefined ? 'Clear all conversations in this workspace?' : 'Clear this conversation?';
  const effect =
    'The text is erased from disk. Undo Clear brings back the latest Clears until this window closes.';
  return ask(
    question,
    'Clear',
    [effect, ...(id === undefined ? [] : await keptByOthers(store, [id]))],
    copies,
  );
}

export async function deleteConversationQuestion(
  store: Store,
  { id, title }: { id: string; title: string },
  copies: OldCopy[],
): Promise<ErasureQuestion> {
  const effects = [`The whole conversation is erased. ${FINAL}`, ...(await keptByOthers(store, [id]))];
  return ask(`Delete ${quotedTitle(title)}?`, 'Delete', effects, copies);
}

/** Undefined if no text of them stays anywhere. Undo then makes a question needless. */
export async function undoableDeleteQuestion(
  store: Store,
  ids: string[],
  copies: OldCopy[],
  notes: readonly Note[],
): Promise<ErasureQuestion | undefined> {
  const kept = await keptByOthers(store, ids);
  if (kept.length + copies.length + notes.length === 0) return undefined;
  const effect = 'The text is erased from disk. Undo brings it back until this window closes.';
  return ask(`Delete ${plural(ids.length, 'conversation')}?`, 'Delete', [effect, ...new Set(kept)], copies);
}

/** `own` names the conversation that it is deleted from. */
export function deleteMessageQuestion(
  { type }: Entry,
  own: string,
  { exact, choices }: MessageCopies,
  copies: OldCopy[],
  notes: readonly Note[],
): ErasureQuestion {
  const what = type === 'message' ? 'this message and its reply' : 'this text';
  const along = exact.filter(({ name, isFork }) => name !== own && !isFork);
  const effects = [
    `It is erased from the history and from later requests. ${FINAL}`,
    along.length > 0 && `Its copy in ${titlesOf(along)} goes too.`,
    notes.length > 0 && `The ${notes.length > 1 ? 'notes' : 'note'} that you saved from it will go too.`,
    type === 'carried' && 'This is a copy. Its original in the earlier conversation is not erased.',
    choices.length > 0 &&
      'Other text may have come from it, such as a title or the lines of a brief. Next, you tick what goes.',
  ].filter((effect) => effect !== false);
  return ask(
    `Delete ${what}?`,
    'Delete',
    effects,
    copies,
    exact.filter(({ isFork }) => isFork),
  );
}

/** `notes` are those of the conversations that go, or of the whole workspace. */
export function withNotesOffer(
  asked: ErasureQuestion,
  notes: readonly Note[],
  isWorkspace = false,
): ErasureQuestion {
  if (notes.length === 0) return asked;
  const notesButton = `${asked.button} with Notes`;
  const whose = isWorkspace ? 'This workspace also has' : 'From this conversation you saved';
  const offer = `${whose} ${plural(notes.length, 'note')}. ${asked.button} keeps notes, and ${notesButton} erases them too.`;
  return { ...asked, notesButton, detail: `${asked.detail}\n\n${offer}` };
}

export function placesOf(copies: OldCopy[]): string {
  return [...new Set(copies.map(({ location }) => location))].join(' and ');
}

function ask(
  question: string,
  button: string,
  effects: string[],
  copies: OldCopy[],
  forks: { title: string }[] = [],
): ErasureQuestion {
  const places = [
    ...(forks.length > 0
      ? [`the forked ${forks.length > 1 ? 'conversations' : 'conversation'} ${titlesOf(forks)}`]
      : []),
    ...(copies.length > 0 ? [`the history of ${placesOf(copies)}`] : []),
  ];
  if (places.length === 0) return { question, detail: effects.join('\n\n'), button };
  const everywhereButton = `${button} Everywhere`;
  const stays =
    `A copy stays in ${places.join(' and in ')}. ${everywhereButton} erases it there too, for good` +
    (button === 'Clear' ? ', with whatever was added to it there.' : '.') +
    (copies.length > 0 ? ` ${OLD_STATE}` : '');
  return { question, detail: [...effects, stays].join('\n\n'), button, everywhereButton };
}

async function keptByOthers(store: Store, ids: string[]): Promise<string[]> {
  const keepers = await store
    .askHistory(
      'keepers',
      ids.map((id) => store.reader.keyOf(id)),
    )
    .catch(() => undefined);
  // That must not keep the user from erasing here.
  if (!keepers) return ['Other conversations could not be checked for copies.'];
  return keepers.map(({ title, hasBrief, isFork, copies }) => {
    const kept = [
      hasBrief && 'the brief of its handoff',
      isFork
        ? 'its copy of the messages from before the fork'
        : copies > 0 && `a copy of ${plural(copies, 'pinned or moved message')}`,
    ];
    return `The conversation ${quotedTitle(title)} keeps ${kept.filter(Boolean).join(' and ')}.`;
  });
}

function titlesOf(conversations: { title: string }[]): string {
  return [...new Set(conversations.map(({ title }) => quotedTitle(title)))].join(' and ');
}
