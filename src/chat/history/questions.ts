/** The questions before Clear and Delete. Each says what else goes, and where any of the text stays. */
import { Conversation } from '../../core/conversation/conversation';
import { titlesQuoting } from '../../core/handoff/brief-redaction';
import type { Note } from '../../core/notes';
import { plural } from '../../core/text';
import type { ErasureQuestion } from '../ports/editor';
import type { ConversationRecord, OldCopy, Store } from '../ports/store';
import { forksHolding, readLocated, relativesOf } from './relatives';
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
    [effect, ...(id === undefined ? [] : await keptByRelatives(store, id))],
    copies,
  );
}

export async function deleteConversationQuestion(
  store: Store,
  { id, title }: { id: string; title: string },
  copies: OldCopy[],
): Promise<ErasureQuestion> {
  const effects = [`The whole conversation is erased. ${FINAL}`, ...(await keptByRelatives(store, id))];
  return ask(`Delete ${quotedTitle(title)}?`, 'Delete', effects, copies);
}

/** Undefined if no text of them stays anywhere. Undo then makes a question needless. */
export async function undoableDeleteQuestion(
  store: Store,
  ids: string[],
  copies: OldCopy[],
): Promise<ErasureQuestion | undefined> {
  const kept: string[] = [];
  for (const id of ids) kept.push(...(await keptByRelatives(store, id, ids)));
  if (kept.length + copies.length === 0) return undefined;
  const effect = 'The text is erased from disk. Undo brings it back until this window closes.';
  return ask(`Delete ${plural(ids.length, 'conversation')}?`, 'Delete', [effect, ...new Set(kept)], copies);
}

export function deleteMessageQuestion(
  conversation: Conversation,
  id: string,
  isHandoffOpen: boolean,
  copies: OldCopy[],
  forks: ConversationRecord[],
  notes: readonly Note[],
): ErasureQuestion {
  const type = conversation.entry(id)?.type;
  const what = type === 'message' ? 'this message and its reply' : 'this text';
  const effects = [`It is erased from the history and from later requests. ${FINAL}`];
  if (titlesQuoting(conversation, [id]).some(({ text }) => text === conversation.title))
    effects.push(`The title ${quotedTitle(conversation.title)} quotes it, and goes too.`);
  if (conversation.timeline.some((item) => item.type === 'continued'))
    effects.push(
      'Later briefs lose the lines that quote it, or have its names or numbers. A line in other words stays.',
    );
  if (notes.length > 0)
    effects.push(`The ${notes.length > 1 ? 'notes' : 'note'} that you saved from it will go too.`);
  if (type === 'carried')
    effects.push('This is a copy. Its original in the earlier conversation is not erased.');
  return ask(
    `Delete ${what}${isHandoffOpen ? ', and discard the drafted handoff' : ''}?`,
    'Delete',
    effects,
    copies,
    forks,
  );
}

/** `id` is the conversation that is cleared, whose `notes` these are, or undefined for all. */
export function withNotesOffer(
  asked: ErasureQuestion,
  notes: readonly Note[],
  id: string | undefined,
): ErasureQuestion {
  if (notes.length === 0) return asked;
  const notesButton = 'Clear with Notes';
  const whose = id === undefined ? 'This workspace also has' : 'From this conversation you saved';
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
  forks: ConversationRecord[] = [],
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
    ` ${OLD_STATE}`;
  return { question, detail: [...effects, stays].join('\n\n'), button, everywhereButton };
}

/** Those that go `along` with it keep nothing. */
async function keptByRelatives(store: Store, id: string, along: string[] = []): Promise<string[]> {
  // One that cannot be read can still be cleared.
  const read = (each: string): Promise<ConversationRecord | undefined> =>
    readLocated(store, each).catch(() => undefined);
  const entries = (await read(id))?.entries ?? [];
  const own = new Set(entries.map((entry) => entry.id));
  const next = new Set(entries.flatMap((entry) => (entry.type === 'continued' ? entry.to : [])));
  const direct = new Set(await Promise.all([...next].map(async (each) => (await read(each))?.id)));
  const relatives = [
    ...(await relativesOf(entries, 'later', read)),
    ...(await relativesOf(entries, 'earlier', read)),
  ];
  const forks = (await forksHolding(store, { id, entries })).filter((fork) => !along.includes(fork.id));
  const keptByForks = forks.map(
    (fork) => `The conversation ${titlesOf([fork])} keeps its copy of the messages from before the fork.`,
  );
  const keptByHandoffs = relatives.flatMap((relative) => {
    const copies = relative.entries.filter((entry) =>
      entry.type === 'carried' ? own.has(entry.origin) : entry.type === 'message' && own.has(entry.id),
    );
    for (const copy of copies) own.add(copy.id);
    const { handoff, title } = new Conversation(relative.entries);
    const kept = [
      ...(handoff?.text && direct.has(relative.id) ? ['the brief of its handoff'] : []),
      ...(copies.length > 0
        ? [
            `a copy of ${plural(copies.length, handoff?.text ? 'pinned or queued message' : 'pinned or moved message')}`,
          ]
        : []),
    ];
    return kept.length > 0 && !along.includes(relative.id)
      ? `The conversation ${quotedTitle(title)} keeps ${kept.join(' and ')}.`
      : [];
  });
  return [...keptByHandoffs, ...keptByForks];
}

function titlesOf(records: ConversationRecord[]): string {
  return records.map(({ entries }) => quotedTitle(new Conversation(entries).title)).join(' and ');
}
