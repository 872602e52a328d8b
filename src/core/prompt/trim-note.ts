/**
 * The note that stands in for the turns before a trim's cut. It is made from references, and reads nothing
 * after the cut: so it stays the same, byte for byte, as the conversation grows.
 */
import type { Conversation } from '../conversation/conversation';
import type { EntryOf, Quote } from '../conversation/entries';
import { type Exchange, isInContext, type Part, partsOf } from '../conversation/exchange';
import { maskedText } from '../conversation/masked';
import { describeMilestone } from '../recall/milestone-wording';
import { cutToBytes, excerpt, isBlank, utf8Length } from '../text';
import { labelOf, MESSAGE_PART, quotedParts, quotesByExchange, shortName } from '../recall/quoting';

const MAX_MILESTONES = 5;
const MILESTONE_LABEL_BYTES = 72;

/** Empty when nothing is cut. */
export function noteText(
  conversation: Conversation,
  trim: { through: string | null; quotes: Quote[] },
): string {
  const cut = conversation.cutOf(trim);
  if (cut === 0) return '';
  const quoted = quotesByExchange(conversation, trim.quotes);
  const exchanges = [...new Set([...conversation.pinned, ...quoted.keys()])]
    .filter((exchange) => exchange.turn <= cut && isInContext(exchange))
    .map((exchange) => ({ turn: exchange.turn, lines: exchangeLines(exchange, quoted.get(exchange) ?? []) }));
  const milestones = conversation.milestones
    .filter(({ afterTurn }) => afterTurn > 0 && afterTurn <= cut)
    .slice(-MAX_MILESTONES)
    .map(({ entry, afterTurn }) => ({ turn: afterTurn, lines: [milestoneLine(entry)] }));
  const lines = [...exchanges, ...milestones].sort((a, b) => a.turn - b.turn).flatMap((each) => each.lines);
  return [heading(cut), ...lines].join('\n');
}

function heading(cut: number): string {
  const turns = cut === 1 ? 'Turn 1 is' : `Turns 1-${cut} are`;
  return `${turns} left out; use recall to search there. Any excerpts below are already answered, unless marked.`;
}

function milestoneLine(entry: EntryOf<'milestone'>): string {
  const label = cutToBytes(excerpt(entry.label, MILESTONE_LABEL_BYTES), MILESTONE_LABEL_BYTES).toWellFormed();
  // A switch of branch leaves work behind without finishing it.
  return `[${entry.kind === 'branch' ? 'moved on' : 'work done'}] ${describeMilestone({ ...entry, label })}`;
}

function exchangeLines(exchange: Exchange, quotes: readonly Quote[]): string[] {
  const quoted = quotedParts(exchange, quotes);
  if (isFulfilled(exchange)) {
    const request = quoted.find(({ index }) => index === MESSAGE_PART)?.text ?? '';
    return [appliedLabel(exchange) + request.replace(/\s+/g, ' ')];
  }
  return partsOf(exchange).flatMap((part, index) => {
    if (isPinned(exchange, part)) return pinLines(exchange, part);
    return quoted.filter((each) => each.index === index).map(({ text }) => labelOf(exchange, part) + text);
  });
}

/** An applied exchange becomes one line, which quotes only the request. A pin keeps it from that. */
export function isFulfilled(exchange: Exchange): boolean {
  return exchange.applied !== undefined && !exchange.pinned.user && !exchange.pinned.assistant;
}

function appliedLabel(exchange: Exchange): string {
  return `[${exchange.turn} user; done, reply applied to ${shortName(exchange.applied ?? '')}] `;
}

export function isPinned(exchange: Exchange, { source }: Part): boolean {
  return source === 'assistant' ? exchange.pinned.assistant : source !== 'tool' && exchange.pinned.user;
}

function pinLines(exchange: Exchange, part: Part): string[] {
  const text = maskedText(exchange, part.text).toWellFormed();
  return isBlank(text) ? [] : [`[pinned]${labelOf(exchange, part)}${text}`];
}

/** What the exchange's pins add to a note. */
export function pinBytes(exchange: Exchange): number {
  if (!isInContext(exchange) || !(exchange.pinned.user || exchange.pinned.assistant)) return 0;
  return exchangeLines(exchange, []).reduce((sum, line) => sum + utf8Length(line) + 1, 0);
}

/** What the first quote of a part adds to a note, besides its own text. */
export function lineOverheadBytes(exchange: Exchange, part: Part): number {
  return utf8Length(isFulfilled(exchange) ? appliedLabel(exchange) : labelOf(exchange, part)) + 1;
}
