/** Chooses what a trim's note quotes: fulfilled requests, what must stay, and then the best value per byte. */
import type { Conversation } from '../../conversation/conversation';
import type { Quote } from '../../conversation/entries';
import { type Exchange, isInContext } from '../../conversation/exchange';
import { characterBoundary, utf8Length } from '../../text';
import { isFulfilled, isPinned, lineOverheadBytes } from '../note';
import { MESSAGE_PART } from '../quoting';
import { type Mention, mentionsIn } from './mentions';
import { splitPassages } from './passages';
import type { Passage, Source, Term } from './reading';
import { KEEP_SCORE, type Scored, scoreExchanges } from './score';
import { type Range, Selection } from './selection';

interface Options {
  /** The exchanges before the index `cut` may be quoted. Those from there to `end` are sent whole. */
  cut: number;
  end: number;
  roomBytes: number;
  policy: 'importance' | 'recent';
}

interface Offer {
  readonly range: Passage | Mention;
  /** It goes before all that do not stay, whatever their value. */
  readonly stays: boolean;
  readonly value: number;
}

const MAX_FULFILLED = 8;
const FULFILLED_SHARE = 0.3;
const REQUEST_LENGTH = 120;
/** Below this, a passage is worth less than the whole exchanges that could have its room. */
const LOWEST_SCORE = 0.3;
/** About what a quote costs besides its text. */
const OVERHEAD = 10;
/** A mention that is sure to be needed, on the scale of `worthOf`. */
const MENTION_WORTH = 1.2;

export function chooseQuotes(conversation: Conversation, { cut, end, roomBytes, policy }: Options): Quote[] {
  if (cut === 0 || roomBytes <= 0) return [];
  const exchanges = conversation.exchanges.slice(0, end);
  const selection = new Selection(roomBytes);
  const scored = policy === 'importance' ? scoreExchanges(exchanges) : [];
  const requests = fulfilledRequests(exchanges.slice(0, cut), roomBytes * FULFILLED_SHARE);
  for (const request of requests) selection.add(request);

  const isSent = ({ exchange, part }: Source): boolean => exchange.turn > cut || isPinned(exchange, part);
  const covered = new Set<Term>();
  for (const { passage } of scored)
    if (isSent(passage.source)) passage.terms.forEach((term) => covered.add(term));
  const quotable = scored.filter(({ passage: { source } }) => {
    return !isSent(source) && (source.index === MESSAGE_PART || !isFulfilled(source.exchange));
  });
  fill(selection, quotable, covered, end);
  return selection.quotes();
}

/** The start of each of the newest requests whose replies were applied. */
function fulfilledRequests(exchanges: readonly Exchange[], roomBytes: number): Range[] {
  const newest = exchanges.filter((exchange) => isInContext(exchange) && isFulfilled(exchange));
  let room = roomBytes;
  return newest
    .slice(-MAX_FULFILLED)
    .reverse()
    .flatMap((exchange) => {
      const part = { source: 'user', text: exchange.message.text } as const;
      const { start, end: stop } = splitPassages(part.text)[0] ?? { start: 0, end: 0 };
      const end = characterBoundary(part.text, Math.min(stop, start + REQUEST_LENGTH));
      room -= lineOverheadBytes(exchange, part) + utf8Length(part.text.slice(start, end));
      return room >= 0 ? [{ source: { exchange, part, index: MESSAGE_PART }, start, end }] : [];
    });
}

/** `covered` holds the terms that are sent already, and need no mention. */
function fill(selection: Selection, scored: readonly Scored[], covered: Set<Term>, lastTurn: number): void {
  const mentioned = new Map<Term, Mention>();
  const takePassage = (passage: Passage): void => {
    if (!selection.add(passage)) return;
    for (const term of passage.terms) {
      covered.add(term);
      const mention = mentioned.get(term);
      if (mention) selection.remove(mention);
    }
  };
  const takeMention = (mention: Mention): void => {
    if (!covered.has(mention.term) && selection.add(mention)) mentioned.set(mention.term, mention);
  };

  const offers: Offer[] = [];
  const offer = (range: Offer['range'], worth: number, stays: boolean): void => {
    offers.push({ range, stays, value: worth / (range.end - range.start + OVERHEAD) });
  };
  for (const { passage, score } of scored) {
    if (score >= LOWEST_SCORE) offer(passage, worthOf(score), score >= KEEP_SCORE);
  }
  for (const mention of mentionsIn(scored, lastTurn))
    offer(mention, mention.likelihood * MENTION_WORTH, false);
  for (const { range } of offers.sort((a, b) => Number(b.stays) - Number(a.stays) || b.value - a.value)) {
    if ('term' in range) takeMention(range);
    else takePassage(range);
  }
}

/** Close to the odds that a passage matters, so that a sure one outweighs several that are merely short. */
function worthOf(score: number): number {
  return score ** 2 / (1.05 - score);
}
