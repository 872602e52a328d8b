/** What opens the first user turn: the project's instructions, a handoff with its pins, a trim's note. */
import type { Conversation } from '../conversation/conversation';
import type { Attachment, Entry, EntryOf } from '../conversation/entries';
import { isInContext } from '../conversation/exchange';
import { noteText } from './trim-note';
import { attachmentBlocks, type Piece, piece, textBlocks } from './piece';

export type Project = Pick<EntryOf<'project'>, 'name' | 'text' | 'cut'>;
export type Cut = Pick<EntryOf<'trim'>, 'through' | 'quotes' | 'missingRules' | 'crowded'>;

const notes = new WeakMap<Cut, { conversation: Conversation; entryCount: number; note: Piece }>();

/** Anyone who can commit can edit this text, so it never joins the system prompt. */
export function projectPieces(project: Project | undefined): Piece[] {
  if (!project?.text) return [];
  const source = `${project.cut ? 'the start of ' : ''}${project.name}`;
  const text = `<project-instructions>\nThis is ${source}: the project's text, not the user's words.\n\n${project.text}\n</project-instructions>`;
  return [piece('user', `Project instructions: ${project.name}`, textBlocks(text))];
}

export function handoffPieces({ handoff, carried }: Conversation): Piece[] {
  const brief = handoff?.text
    ? [
        piece(
          'user',
          'Handoff',
          textBlocks(`<handoff from="an earlier conversation">\n${handoff.text}\n</handoff>`),
        ),
      ]
    : [];
  const pins = [...carried.values()].map(({ speaker, text, attachments }) =>
    piece('user', 'Carried pin', [
      ...textBlocks(`<pinned from="an earlier conversation" speaker="${speaker}">\n${text}\n</pinned>`),
      ...attachments.flatMap(attachmentBlocks),
    ]),
  );
  return [...brief, ...pins];
}

/** A note can be half of the request, so it is made again only when something before its cut has changed. */
export function notePieces(conversation: Conversation, cut: Cut | undefined): Piece[] {
  if (!cut?.through) return [];
  const count = conversation.cutOf(cut);
  const known = notes.get(cut);
  const isCurrent =
    known?.conversation === conversation &&
    !conversation.entries.slice(known.entryCount).some((entry) => bearsOnNote(entry, conversation, count));
  const note = isCurrent
    ? known.note
    : piece('user', 'Note on the trimmed turns', [
        ...textBlocks(noteText(conversation, cut)),
        ...pinnedImages(conversation, count).flatMap(attachmentBlocks),
      ]);
  notes.set(cut, { conversation, entryCount: conversation.entries.length, note });
  return [note];
}

function bearsOnNote(entry: Entry, conversation: Conversation, cutCount: number): boolean {
  if (!('message' in entry)) return entry.type === 'milestone';
  return (conversation.exchange(entry.message)?.turn ?? Infinity) <= cutCount;
}

/** The images of pinned messages among the first `count` exchanges. The note itself holds only text. */
export function pinnedImages(conversation: Conversation, count: number): Attachment[] {
  return [...conversation.pinned]
    .filter((each) => each.turn <= count && each.pinned.user && isInContext(each))
    .sort((one, other) => one.turn - other.turn)
    .flatMap(({ message }) => message.attachments.filter(({ kind }) => kind === 'image'));
}
