/** What a conversation's past cards, and the answers to them, allow now. */
import type { Conversation, Happening, Progress } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';

const FIRST_GAP = 2;

export interface Manners {
  /** The card that waits for an answer. */
  open?: EntryOf<'suggestion'>;
  /** Finished exchanges when the last card was shown. Undefined before the first. */
  lastCardAt?: number;
  /** How many exchanges must finish between the last card and a milestone that brings the next. */
  gap: number;
  /** No size limit is lower than this. */
  leastLimits: Progress;
  /** Since the last card, the newest milestone of each kind that came at a time to bring one. */
  due: Map<EntryOf<'milestone'>['kind'], { entry: EntryOf<'milestone'>; exchanges: number }>;
  /** The first trim: `due` if it came at a time to bring a card, until that or another card is shown. */
  firstTrim: 'to-come' | 'due' | 'past';
}

/** Happenings are only ever appended, so each is read once, however often advice is asked for. */
const folds = new WeakMap<Conversation, { read: number; manners: Manners }>();

export function mannersOf(conversation: Conversation): Readonly<Manners> {
  const { read, manners } = folds.get(conversation) ?? { read: 0, manners: initialManners() };
  for (const happening of conversation.happenings.slice(read)) takeIn(manners, happening);
  folds.set(conversation, { read: conversation.happenings.length, manners });
  return manners;
}

/** Whether a milestone after this many finished exchanges is far enough from the start or the last card. */
export function isPastGap({ lastCardAt = 0, gap }: Manners, exchanges: number): boolean {
  return exchanges - lastCardAt >= gap;
}

/** Like `isPastGap`, for signals that need not wait at the start of a conversation. */
export function isClearOfLastCard(manners: Manners, exchanges: number): boolean {
  return manners.lastCardAt === undefined || isPastGap(manners, exchanges);
}

/** No card follows another on the very next turn. */
export function isRightAfterCard({ lastCardAt }: Manners, exchanges: number): boolean {
  return lastCardAt !== undefined && exchanges - lastCardAt < FIRST_GAP;
}

function initialManners(): Manners {
  return {
    gap: FIRST_GAP,
    leastLimits: { exchanges: 0, characters: 0 },
    due: new Map(),
    firstTrim: 'to-come',
  };
}

function takeIn(manners: Manners, happening: Happening): void {
  const { entry, exchanges } = happening;
  switch (entry.type) {
    case 'suggestion':
      manners.open = entry;
      manners.lastCardAt = exchanges;
      manners.due.clear();
      if (manners.firstTrim === 'due') manners.firstTrim = 'past';
      break;
    case 'message':
      if (manners.open) backOff(manners, happening);
      manners.open = undefined;
      break;
    case 'answer':
      if (entry.suggestion !== manners.open?.id) break;
      // Whoever goes on here after a restart has chosen this conversation, as with Not now.
      if (entry.answer !== 'turned-off') backOff(manners, happening);
      manners.open = undefined;
      break;
    case 'milestone':
      if (entry.kind === 'marked' || (!manners.open && isPastGap(manners, exchanges))) {
        manners.due.delete(entry.kind);
        manners.due.set(entry.kind, { entry, exchanges });
      }
      break;
    case 'trim':
      if (manners.firstTrim === 'to-come' && entry.through !== null) {
        manners.firstTrim = !manners.open && isClearOfLastCard(manners, exchanges) ? 'due' : 'past';
      }
      break;
    case 'tests-failed':
      break;
  }
}

function backOff(manners: Manners, size: Progress): void {
  manners.gap *= 2;
  manners.leastLimits = { exchanges: 2 * size.exchanges, characters: 2 * size.characters };
}
