/**
 * What a request holds of the user's notes and of other conversations. Each addition has a time, and stands
 * where the first request that was answered after it had it. So a new one joins the new turn, and the past stays.
 */
import type { Conversation } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';
import { WHOLE_WORKSPACE } from '../conversation/reach';
import { maskedNote, type Note, NOTES_SHARE_OF_BUDGET } from '../recall/notes';
import { quotesText } from '../recall/render';
import { type Piece, piece, textBlocks } from './piece';
import type { RequestInputs } from './request-inputs';
import { limitsFor } from '../model/tokens/limits';
import { DEFAULT_RATES, tokensIn } from '../model/tokens/size';

export interface Addition {
  at: number;
  piece: Piece;
}

const TRAIL = 'the earlier conversations that this one continues';
const WORKSPACE = "all of this workspace's other conversations";

/** Oldest first. */
export function additionsOf(conversation: Conversation, requestInputs: RequestInputs): Addition[] {
  const { reach } = conversation;
  const { settings, tools } = requestInputs;
  const scope = settings['memory.scope'];
  const lineOn = (what: string, label: string): Piece =>
    piece(
      'user',
      label,
      textBlocks(
        tools.length > 0
          ? `[Use recall to look up anything said in ${what}.]`
          : `[Matching passages of ${what} are added to a message when there are any.]`,
      ),
    );
  const standing =
    scope === 'workspace'
      ? [lineOn(WORKSPACE, 'Open to recall: the whole history (cairn.memory.scope)')]
      : scope === 'trail' && reach.trail.length > 0
        ? [lineOn(TRAIL, 'Open to recall: earlier conversations')]
        : [];
  const { alwaysAllowedAt: at } = requestInputs;
  const always =
    at === undefined
      ? []
      : [{ at, piece: lineOn(WORKSPACE, 'Open to recall: the whole history (Always allow)') }];
  const attached = [...reach.attached.values()].map((entry) => ({
    at: entry.at,
    piece:
      entry.to === WHOLE_WORKSPACE
        ? lineOn(WORKSPACE, '@history')
        : chatPiece(conversation, entry, tools.length > 0),
  }));
  const notes = notesThatFit(requestInputs).map((note) => ({ at: note.at, piece: notePiece(note) }));
  return [...standing.map((each) => ({ at: 0, piece: each })), ...always, ...attached, ...notes].sort(
    (one, other) => one.at - other.at,
  );
}

/** A note fits when it is saved, but the budget may be smaller now. The newest then go first. */
export function notesThatFit({
  notes = [],
  settings,
  model,
}: Pick<RequestInputs, 'notes' | 'settings' | 'model'>): Note[] {
  let room = limitsFor(settings, model).budget * NOTES_SHARE_OF_BUDGET;
  return notes
    .toSorted((one, other) => other.at - one.at)
    .filter((note) => {
      const tokens = noteTokens(note);
      if (tokens > room) return false;
      room -= tokens;
      return true;
    })
    .reverse();
}

/** At fixed rates, so that which notes fit does not change from turn to turn. */
export function noteTokens(note: Note): number {
  return Math.ceil(tokensIn(notePiece(note), DEFAULT_RATES));
}

function notePiece(note: Note): Piece {
  return piece('user', 'Your note', textBlocks(`[The user asked you to remember: ${maskedNote(note)}]`));
}

function chatPiece(conversation: Conversation, { to, quotes }: EntryOf<'reach'>, hasTools: boolean): Piece {
  const source = conversation.sources.get(to);
  if (!source) return piece('user', '@chat', []);
  const lines = [
    `<chat id=${JSON.stringify(to)} title=${JSON.stringify(source.title)}>`,
    `Excerpts of an earlier conversation that the user attached.${hasTools ? ' Use recall for the rest.' : ''}`,
    quotesText(conversation, quotes),
    '</chat>',
  ];
  return piece('user', `@chat: ${source.title}`, textBlocks(lines.join('\n')));
}
