/** What a conversation's past cards, and the answers to them, allow now. */
import type { AdviceEvent, Conversation } from '../conversation/conversation';
import type { Progress } from '../conversation/progress';
import type { EntryOf } from '../conversation/entries';

const FIRST_GAP = 2;

export interface SuggestionBackoff {
  /** The card that waits for an answer. */
  open?: EntryOf<'suggestion'>;
  /** Finished exchanges when the last card was shown. Undefined before the first. */
  lastCardAt?: number;
  /** How many exchanges must finish between the last card and a milestone that brings the next. */
  gap: number;
  /** When a card last said that the work is stuck, if no milestone has come since. */
  stuckAt?: number;
  /** No size limit is lower than this. */
  leastLimits: Progress;
  /** Since the last card, the newest milestone of each kind that came at a time to bring one. */
  due: Map<EntryOf<'milestone'>['kind'], { entry: EntryOf<'milestone'>; exchanges: number }>;
  /** The first trim: `due` if it came at a time to bring a card, until that or another card is shown. */
  firstTrim: 'to-come' | 'due' | 'past';
}

/** Events are only ever appended, so each is read once, however often advice is asked for. */
const folds = new WeakMap<Conversation, { read: number; backoff: SuggestionBackoff }>();

export function backoffOf(conversation: Conversation): Readonly<SuggestionBackoff> {
  const { read, backoff } = folds.get(conversation) ?? { read: 0, backoff: initialBackoff() };
  for (const event of conversation.adviceEvents.slice(read)) apply(backoff, event);
  folds.set(conversation, { read: conversation.adviceEvents.length, backoff });
  return backoff;
}

/** Whether a milestone after this many finished exchanges is far enough from the start or the last card. */
export function isPastGap({ lastCardAt = 0, gap }: SuggestionBackoff, exchanges: number): boolean {
  return exchanges - lastCardAt >= gap;
}

/** Like `isPastGap`, for signals that need not wait at the start of a conversation. */
export function isClearOfLastCard(backoff: SuggestionBackoff, exchanges: number): boolean {
  return backoff.lastCardAt === undefined || isPastGap(backoff, exchanges);
}

/** No card follows another on the very next turn. */
export function isRightAfterCard({ lastCardAt }: SuggestionBackoff, exchanges: number): boolean {
  return lastCardAt !== undefined && exchanges - lastCardAt < FIRST_GAP;
}

function initialBackoff(): SuggestionBackoff {
  return {
    gap: FIRST_GAP,
    leastLimits: { exchanges: 0, characters: 0 },
    due: new Map(),
    firstTrim: 'to-come',
  };
}

function apply(backoff: SuggestionBackoff, event: AdviceEvent): void {
  const { entry, exchanges } = event;
  switch (entry.type) {
    case 'suggestion':
      backoff.open = entry;
      backoff.lastCardAt = exchanges;
      if (entry.signal === 'stuck') backoff.stuckAt = entry.at;
      backoff.due.clear();
      if (backoff.firstTrim === 'due') backoff.firstTrim = 'past';
      break;
    case 'message':
      if (backoff.open) backOff(backoff, event);
      backoff.open = undefined;
      break;
    case 'answer':
      if (entry.suggestion !== backoff.open?.id) break;
      // Whoever goes on here after a restart has chosen this conversation, as with Not now.
      if (entry.answer !== 'turned-off') backOff(backoff, event);
      backoff.open = undefined;
      break;
    case 'milestone':
      backoff.stuckAt = undefined;
      if (entry.kind === 'marked' || (!backoff.open && isPastGap(backoff, exchanges))) {
        backoff.due.delete(entry.kind);
        backoff.due.set(entry.kind, { entry, exchanges });
      }
      break;
    case 'trim':
      if (backoff.firstTrim === 'to-come' && entry.through !== null) {
        backoff.firstTrim = !backoff.open && isClearOfLastCard(backoff, exchanges) ? 'due' : 'past';
      }
      break;
    case 'tests-failed':
      break;
  }
}

function backOff(backoff: SuggestionBackoff, size: Progress): void {
  backoff.gap *= 2;
  backoff.leastLimits = { exchanges: 2 * size.exchanges, characters: 2 * size.characters };
}
