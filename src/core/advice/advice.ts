/** When to suggest a restart, and why. All of it follows from the entries, so it survives a reload. */
import type { Conversation } from '../conversation/conversation';
import type { EntryOf, Signal } from '../conversation/entries';
import { type Exchange, isFinished, isInContext } from '../conversation/exchange';
import type { Settings } from '../settings';
import { excerpt, plural } from '../text';
import { isClearOfLastCard, isPastGap, isRightAfterCard, type SuggestionBackoff, backoffOf } from './backoff';
import { describeMilestone } from '../recall/milestone-wording';
import { type MessageSignal, signalsIn } from './signals/message-signals';

export interface Suggestion {
  signal: Signal;
  /** Short, and never a message's text: a suggestion outlives a deleted message. */
  reason: string;
  /** The exchange whose reply's tag brought it. */
  tagged?: string;
}

const REASON_LENGTH = 100;
const HOUR = 3_600_000;
/** A card waits for queued messages, but the moment passes: after this many exchanges... */
const MILESTONE_PATIENCE = 10;
/** ...or, for what the user said, when it is no longer among this many newest messages. */
const MESSAGE_PATIENCE = 3;
const TAG_LABELS: Record<MessageSignal, string> = { confirmed: 'Done', stuck: 'Stuck', topic: 'New topic' };
const MESSAGE_REASONS: Record<MessageSignal, string> = {
  confirmed: 'You said that it works',
  stuck: 'The same failure keeps coming back',
  topic: 'You turned to a new topic',
};

/** The last suggestion, unless it has been answered, a message has been sent past it, or its message was taken back. */
export function openCard(conversation: Conversation): EntryOf<'suggestion'> | undefined {
  const card = backoffOf(conversation).open;
  if (!card || !(card.signal in MESSAGE_REASONS)) return card;
  const cause =
    card.tagged === undefined ? conversation.exchanges.at(-1) : conversation.exchange(card.tagged);
  return cause?.leftOut ? undefined : card;
}

/** What the tag that brought a card says. It is read from the reply each time, so that it goes with that. */
export function taggedCause(
  conversation: Conversation,
  { tagged, signal }: EntryOf<'suggestion'>,
): { exchange: Exchange; reason: string } | undefined {
  const exchange = tagged === undefined ? undefined : conversation.exchange(tagged);
  if (!exchange || !isInContext(exchange)) return undefined;
  const found = signalsIn(conversation, exchange).find((each) => each.signal === signal);
  return found?.words ? { exchange, reason: `${TAG_LABELS[found.signal]}: ${found.words}` } : undefined;
}

/**
 * The card to show now, if any. Ask whenever nothing is streaming or queued, and append the result.
 * `shownAt` is the time, given only when the panel has just been shown.
 */
export function nextSuggestion(
  conversation: Conversation,
  settings: Settings,
  shownAt?: number,
): Suggestion | undefined {
  const backoff = backoffOf(conversation);
  const marked = backoff.due.get('marked');
  if (marked && couldHandOffAt(conversation, marked.entry)) return milestoneSuggestion(marked.entry);
  if (backoff.open) return undefined;
  return (
    forMilestone(conversation, settings, backoff) ??
    forMessage(conversation, settings, backoff) ??
    forSize(conversation, settings, backoff) ??
    forIdleness(conversation, settings, backoff, shownAt)
  );
}

export function settingsToTurnOff(signal: Signal, settings: Settings): Partial<Settings> {
  switch (signal) {
    case 'marked':
      return {};
    case 'size':
      return { 'restart.exchanges': 0, 'restart.characters': 0 };
    case 'idle':
      return { 'restart.idleHours': 0 };
    default:
      return { 'restart.signals': { ...settings['restart.signals'], [signal]: false } };
  }
}

const OCCASIONS: Record<Exclude<Signal, 'marked'>, string> = {
  commit: 'after commits',
  tests: 'when tests pass',
  branch: 'after branch switches',
  size: 'for long conversations',
  confirmed: 'when something works',
  stuck: 'when a failure repeats',
  topic: 'for a new topic',
  idle: 'after a break',
};

/** The text of the card's link. A marked milestone has none, as the user asked for that card. */
export function turnOffLabel(signal: Signal): string | undefined {
  return signal === 'marked' ? undefined : `Don't suggest ${OCCASIONS[signal]}`;
}

function couldHandOffAt({ milestones, handoff }: Conversation, milestone: EntryOf<'milestone'>): boolean {
  return !!handoff || !!milestones.findLast(({ entry }) => entry.id === milestone.id)?.afterTurn;
}

function milestoneSuggestion(milestone: EntryOf<'milestone'>): Suggestion {
  return { signal: milestone.kind, reason: excerpt(describeMilestone(milestone), REASON_LENGTH) };
}

function forMilestone(
  { progress }: Conversation,
  settings: Settings,
  backoff: SuggestionBackoff,
): Suggestion | undefined {
  const newest = [...backoff.due.values()].findLast(
    ({ entry, exchanges }) =>
      entry.kind !== 'marked' &&
      settings['restart.signals'][entry.kind] &&
      progress.exchanges - exchanges <= MILESTONE_PATIENCE,
  );
  return newest && milestoneSuggestion(newest.entry);
}

function forMessage(
  conversation: Conversation,
  settings: Settings,
  backoff: SuggestionBackoff,
): Suggestion | undefined {
  const { exchanges, progress } = conversation;
  let finished = progress.exchanges;
  for (const exchange of exchanges.slice(-MESSAGE_PATIENCE).reverse()) {
    if (!isPastGap(backoff, finished)) break;
    if (!isFinished(exchange) || exchange.message.alone) continue;
    finished--;
    const found = isInContext(exchange) ? signalsIn(conversation, exchange) : [];
    const { signal, words } = found.find((each) => settings['restart.signals'][each.signal]) ?? {};
    if (signal === 'stuck' && isSameProblem(conversation, backoff)) break;
    if (signal) return { signal, reason: MESSAGE_REASONS[signal], ...(words && { tagged: exchange.id }) };
    // What was said before this is out of date.
    if (found.length > 0) break;
  }
  return undefined;
}

/** One problem brings one card. It is over once something has worked, or the topic has changed. */
function isSameProblem(conversation: Conversation, { stuckAt }: SuggestionBackoff): boolean {
  const endsIt = (exchange: Exchange): boolean =>
    signalsIn(conversation, exchange).some(({ signal }) => signal !== 'stuck');
  return (
    stuckAt !== undefined &&
    !conversation.exchanges.some((each) => each.message.at >= stuckAt && endsIt(each))
  );
}

function forSize(
  conversation: Conversation,
  settings: Settings,
  backoff: SuggestionBackoff,
): Suggestion | undefined {
  const { progress } = conversation;
  if (isRightAfterCard(backoff, progress.exchanges)) return undefined;
  const limits = { exchanges: settings['restart.exchanges'], characters: settings['restart.characters'] };
  const hasReached = (measure: keyof typeof limits): boolean =>
    limits[measure] > 0 && progress[measure] >= Math.max(limits[measure], backoff.leastLimits[measure]);

  if (hasReached('exchanges')) {
    return { signal: 'size', reason: `This conversation has ${plural(progress.exchanges, 'exchange')}` };
  }
  if (hasReached('characters')) {
    return { signal: 'size', reason: `This conversation has ${plural(progress.characters, 'character')}` };
  }
  const isOn = limits.exchanges > 0 || limits.characters > 0;
  if (isOn && backoff.firstTrim === 'due' && !isMostlyCarried(conversation)) {
    return { signal: 'size', reason: 'Older messages no longer fit in the context' };
  }
  return undefined;
}

/** Then it is the handoff and its pins that forced a trim, and a restart would only carry them again. */
function isMostlyCarried({ handoff, carried, progress }: Conversation): boolean {
  let characters = handoff?.text.length ?? 0;
  for (const { text, attachments } of carried.values()) {
    characters += text.length;
    for (const attachment of attachments)
      if (attachment.kind === 'text') characters += attachment.text.length;
  }
  return characters > progress.characters;
}

function forIdleness(
  conversation: Conversation,
  settings: Settings,
  backoff: SuggestionBackoff,
  shownAt: number | undefined,
): Suggestion | undefined {
  if (shownAt === undefined || !isIdle(conversation, settings, shownAt)) return undefined;
  if (!isClearOfLastCard(backoff, conversation.progress.exchanges)) return undefined;
  return {
    signal: 'idle',
    reason: `No message for ${describeHours((shownAt - conversation.activeAt) / HOUR)}`,
  };
}

/** Whether, at the time `at`, the user has been away for as long as the setting says. */
export function isIdle({ progress, activeAt }: Conversation, settings: Settings, at: number): boolean {
  const limit = settings['restart.idleHours'];
  return limit > 0 && progress.exchanges > 0 && (at - activeAt) / HOUR >= limit;
}

function describeHours(hours: number): string {
  if (hours >= 48) return plural(Math.floor(hours / 24), 'day');
  return hours >= 1 ? plural(Math.floor(hours), 'hour') : plural(Math.ceil(hours * 60), 'minute');
}
