/** Chooses what a trim's note quotes: the user's rules, fulfilled requests, and then the best value per byte. */
import type { Quote } from '../../conversation/entries';
import { type Exchange, isInContext } from '../../conversation/exchange';
import { characterBoundary, utf8Length } from '../../text';
import { isFulfilled, isPinned, lineOverheadBytes } from '../../prompt/trim-note';
import { MESSAGE_PART } from '../../recall/quoting';
import { FollowUps } from './follow-ups';
import { type TermMention, mentionsIn } from './mentions';
import { splitPassages } from '../../words/passages';
import { type Passage, type PassageSource, type Term, textOf } from './reading';
import { replacedValues } from './replaced';
import { isRule, KEEP_SCORE, type Scored, scoreExchanges } from './score';
import { type Range, QuoteSelection } from './selection';

/** The room that the user's top-scoring passages have ahead of any exchange, in bytes. */
export interface Reserve {
  /** For the text of goals and rules. */
  rules: number;
  /** Other passages join them while the text of all is within this. */
  others: number;
  /** For all of it, with its labels. */
  most: number;
}

export interface Reserved {
  readonly passages: readonly Passage[];
  readonly quotes: Quote[];
  /** `most` has kept out a rule. */
  readonly crowded: boolean;
}

interface Offer {
  readonly range: Passage | TermMention;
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

/** Scores the exchanges once. In its methods, those before the index `cut` may be quoted, and the rest are sent whole. */
export class QuoteChooser {
  private readonly scored: readonly Scored[];
  private readonly replaced: ReadonlyMap<Term, Passage>;
  private readonly followUps: FollowUps;
  /** What is worded as a rule, whatever it scores. */
  private readonly binding: ReadonlySet<Passage>;
  /** The user's passages that stay, the best first. */
  private readonly rules: readonly Passage[];
  private readonly others: readonly Passage[];

  constructor(
    private readonly exchanges: readonly Exchange[],
    handedOver: readonly Exchange[],
    policy: 'importance' | 'recent',
    private readonly weigh: (text: string) => number,
  ) {
    this.scored = policy === 'importance' ? scoreExchanges([...handedOver, ...exchanges]) : [];
    this.followUps = new FollowUps(this.scored);
    this.replaced = replacedValues(this.scored);
    this.binding = new Set(this.followUps.said.filter(isRule).map(({ passage }) => passage));
    const staying = this.scored
      .filter(({ passage, score }) => score >= KEEP_SCORE && passage.source.part.source === 'user')
      .sort((a, b) => b.score - a.score);
    this.rules = staying.filter(isRule).map(({ passage }) => passage);
    this.others = staying.filter((each) => !isRule(each)).map(({ passage }) => passage);
  }

  reserve(cut: number, room: Reserve): Reserved {
    const selection = new QuoteSelection(room.most, this.weigh);
    const passages: Passage[] = [];
    let used = 0;
    /** Says whether all that were within `limit` found room. */
    const take = (candidates: readonly Passage[], limit: number): boolean => {
      let foundRoom = true;
      for (const passage of candidates.filter(({ source }) => source.exchange.turn <= cut)) {
        if (!isSent(passage.source, cut) && used + passage.end - passage.start > limit) continue;
        const group = this.withLaterWords(passage, cut).filter((each) => !selection.has(each));
        const bytes = group.reduce((sum, each) => sum + this.weigh(textOf(each)), 0);
        if (used + bytes > limit) continue;
        if (group.every((each) => selection.add(each) && passages.push(each))) used += bytes;
        else foundRoom = false;
      }
      return foundRoom;
    };
    const crowded = !take(this.rules, room.rules);
    take(this.others, room.others);
    return { passages, quotes: selection.quotes(), crowded };
  }

  /** The `reserved` passages are quoted even if they take more than `roomBytes`. */
  choose(cut: number, roomBytes: number, reserved: readonly Passage[]): Quote[] {
    const selection = new QuoteSelection(roomBytes, this.weigh);
    const kept = reserved.filter(({ source }) => !isSent(source, cut));
    for (const passage of kept) selection.force(passage);
    for (const request of fulfilledRequests(this.exchanges.slice(0, cut), roomBytes * FULFILLED_SHARE))
      selection.add(request);

    const covered = new Set(kept.flatMap(({ terms }) => terms));
    for (const { passage } of this.scored)
      if (isSent(passage.source, cut)) passage.terms.forEach((term) => covered.add(term));
    if (roomBytes > 0) this.fill(selection, cut, covered);
    return selection.quotes();
  }

  /** How many goals and rules are neither sent whole nor among these quotes. */
  countMissingRules(cut: number, quotes: readonly Quote[]): number {
    const quoted = quotesByExchangeId(quotes);
    return this.rules.filter(({ source, start, end }) => {
      const holdsIt = (quote: Quote): boolean => quote.start <= start && quote.end >= end;
      return !isSent(source, cut) && !quoted.get(source.exchange.id)?.some(holdsIt);
    }).length;
  }

  /**
   * What must be quoted for the passage, which comes last: the sentence that replaces a value in it, and what the
   * user later said on its subject. A rule that is pinned or in the handoff needs only those.
   */
  private withLaterWords(passage: Passage, cut: number): Passage[] {
    const corrections = passage.terms
      .flatMap((term) => this.replaced.get(term) ?? [])
      .filter((each) => each !== passage && each.source.exchange.turn >= passage.source.exchange.turn);
    const followUps = this.binding.has(passage) ? this.followUps.of(passage) : [];
    return [...new Set([...corrections, ...followUps, passage])].filter(({ source }) =>
      isQuotable(source, cut),
    );
  }

  /** `covered` holds the terms that are sent already, and need no mention. */
  private fill(selection: QuoteSelection, cut: number, covered: Set<Term>): void {
    const mentioned = new Map<Term, TermMention>();
    const takePassage = (passage: Passage): boolean => {
      if (!selection.add(passage)) return false;
      for (const term of passage.terms) {
        covered.add(term);
        const mention = mentioned.get(term);
        if (mention) selection.remove(mention);
      }
      return true;
    };
    const takeMention = (mention: TermMention): void => {
      if (!covered.has(mention.term) && selection.add(mention)) mentioned.set(mention.term, mention);
    };

    const quotable = this.scored.filter(({ passage }) => isQuotable(passage.source, cut));
    const offers: Offer[] = [];
    const offer = (range: Offer['range'], worth: number, stays: boolean): void => {
      offers.push({ range, stays, value: worth / (range.end - range.start + OVERHEAD) });
    };
    for (const { passage, score } of quotable) {
      if (score >= LOWEST_SCORE) offer(passage, worthOf(score), score >= KEEP_SCORE);
    }
    for (const mention of mentionsIn(quotable, this.exchanges.length)) {
      if (!this.replaced.has(mention.term)) offer(mention, mention.likelihood * MENTION_WORTH, false);
    }
    for (const { range } of offers.sort((a, b) => Number(b.stays) - Number(a.stays) || b.value - a.value)) {
      if ('term' in range) takeMention(range);
      else if (selection.mayFit(range)) this.withLaterWords(range, cut).every(takePassage);
    }
  }
}

function isSent({ exchange, part }: PassageSource, cut: number): boolean {
  return exchange.turn > cut || isPinned(exchange, part);
}

function isQuotable(source: PassageSource, cut: number): boolean {
  return !isSent(source, cut) && (source.index === MESSAGE_PART || !isFulfilled(source.exchange));
}

/** The quotes of the user's messages. */
function quotesByExchangeId(quotes: readonly Quote[]): Map<string, Quote[]> {
  const groups = new Map<string, Quote[]>();
  for (const quote of quotes.filter(({ part }) => part === MESSAGE_PART)) {
    const group = groups.get(quote.message) ?? [];
    group.push(quote);
    groups.set(quote.message, group);
  }
  return groups;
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

/** Close to the odds that a passage matters, so that a sure one outweighs several that are merely short. */
function worthOf(score: number): number {
  return score ** 2 / (1.05 - score);
}
