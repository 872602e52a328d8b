/** The importance policy: how much a passage matters, from 0 to 1. It calls no model. */
import { type Exchange, isInContext } from '../../conversation/exchange';
import { Cue, PLEASANTRIES } from '../../words/cues';
import { HANDOFF_TURN } from './handed-over';
import { type Passage, readPassages, type Term } from './reading';
import { isFunctionWord, plainForm } from '../../words/terms';
import { wordsOf } from '../../words/vocabulary';

/** A passage that scores this much stays while there is room, however old. */
export const KEEP_SCORE = 0.7;

export interface Scored {
  readonly passage: Passage;
  score: number;
  /** It is among the conversation's first words. */
  readonly opens: boolean;
  /** A later correction has taken its place. */
  superseded: boolean;
}

/** What a piece of evidence is worth from the user, and from anyone else, whose advice is full of such words. */
type Worth = readonly [user: number, other: number];

const CUE_WORTH: readonly { cue: number; worth: Worth }[] = [
  { cue: Cue.rule, worth: [0.55, 0.42] },
  { cue: Cue.goal, worth: [0.55, 0.38] },
  { cue: Cue.decision, worth: [0.55, 0.4] },
  { cue: Cue.correction, worth: [0.4, 0.15] },
  { cue: Cue.emphasis, worth: [0.4, 0.25] },
  { cue: Cue.finding, worth: [0.15, 0.25] },
  { cue: Cue.fact, worth: [0.25, 0.2] },
  { cue: Cue.wish, worth: [0.15, 0] },
  { cue: Cue.own, worth: [0.15, 0.1] },
  { cue: Cue.quantity, worth: [0.15, 0.15] },
  { cue: Cue.limit, worth: [0.12, 0.08] },
  { cue: Cue.state, worth: [0.1, 0.1] },
];
const BEING_SAID: Worth = [0.25, 0.05];
const NEWS: Worth = [0.7, 0.7];
const SPECIFICS: Worth = [0.25, 0.25];
/** A conversation's first words state its goal, whatever their form. */
const OPENING_WORTH = 0.7;
const OPENING_LENGTH = 400;

/** What is left of a score when the passage has the cue. */
const CUE_DISCOUNTS: readonly { cue: number; worth: Worth }[] = [
  { cue: Cue.hedge, worth: [0.85, 0.75] },
  { cue: Cue.smallTalk, worth: [0.85, 0.6] },
  { cue: Cue.passing, worth: [0.85, 0.6] },
  { cue: Cue.falseRule, worth: [0.85, 0.85] },
  { cue: Cue.dependent, worth: [0.92, 0.8] },
];
const QUESTION: Worth = [0.65, 0.5];
/** A heading, a lead-in or an item of a list. Users often leave out the full stop. */
const FRAGMENT: Worth = [0.92, 0.7];
const NOT_PROSE = 0.45;
const PROSE_WORDINESS = 0.88;
const NOT_SPOKEN = 0.65;
const REPEATED = 0.2;
const SUPERSEDED = 0.3;

const BINDING = Cue.rule | Cue.goal | Cue.decision | Cue.emphasis;

/** Scores every passage that the model may see, in the order of `readPassages`. */
export function scoreExchanges(exchanges: readonly Exchange[]): Scored[] {
  const opening = openingOf(exchanges);
  // In a long conversation, a word that turns up a few times is still rare.
  const rareWithin = Math.max(1, Math.sqrt(exchanges.length) / 3);
  const scored = readPassages(exchanges).map((passage) => {
    const { source, start } = passage;
    const isFirst = source.exchange === opening || source.exchange.turn === HANDOFF_TURN;
    const opens = isFirst && source.part.source === 'user' && start < OPENING_LENGTH;
    return {
      passage,
      score: evidence(passage, rareWithin, opens) * discount(passage, opens),
      opens,
      superseded: false,
    };
  });
  lowerSuperseded(scored);
  return scored;
}

/** It is worded as a goal, a rule, a decision or a correction, or it opens the conversation. */
export function isRule({ passage, opens }: Scored): boolean {
  return opens || (passage.cues & (BINDING | Cue.correction | Cue.wish | Cue.limit)) !== 0;
}

/** The first exchange that is more than a greeting. */
export function openingOf(exchanges: readonly Exchange[]): Exchange | undefined {
  return exchanges.find(
    (exchange) =>
      exchange.turn !== HANDOFF_TURN && isInContext(exchange) && !isSmallTalk(exchange.message.text),
  );
}

/** It says nothing but hello, thanks or go on. */
export function isSmallTalk(text: string): boolean {
  return text.length < OPENING_LENGTH && wordsOf(text).map(plainForm).every(isEmptyWord);
}

function isEmptyWord(plain: string): boolean {
  return isFunctionWord(plain) || PLEASANTRIES.has(plain);
}

/** Each piece of evidence removes its share of the doubt that is left. */
function evidence({ source, cues, terms }: Passage, rareWithin: number, opens: boolean): number {
  const side = source.part.source === 'user' ? 0 : 1;
  let rarities = 0;
  let rarestSpecific = 0;
  for (const term of terms) {
    const rarity = rareWithin / (rareWithin + term.parts - 1);
    rarities += rarity;
    if (term.shape !== 'word') rarestSpecific = Math.max(rarestSpecific, rarity);
  }
  // News is a few words that the rest of the conversation does not use.
  const news = (rarities / Math.max(terms.length, 2.2)) ** 2;
  let doubt = (1 - BEING_SAID[side]) * (1 - NEWS[side] * news) * (1 - SPECIFICS[side] * rarestSpecific);
  for (const { cue, worth } of CUE_WORTH) if (cues & cue) doubt *= 1 - worth[side];
  if (opens && terms.length > 1) doubt *= 1 - OPENING_WORTH;
  return 1 - doubt;
}

function discount(passage: Passage, opens: boolean): number {
  const { source, cues, terms, freshness, end } = passage;
  const speaker = source.part.source;
  const side = speaker === 'user' ? 0 : 1;
  const ending = source.part.text.charAt(end - 1);
  let left = freshness === 0 ? REPEATED : Math.min(1, 0.7 + freshness / 2);
  if (terms.length === 0) left *= REPEATED;
  if (!isProse(passage)) left *= NOT_PROSE;
  if (speaker === 'attachment' || speaker === 'tool') left *= NOT_SPOKEN;
  if (cues & Cue.smallTalk && !(cues & BINDING) && terms.length < 4) left *= NOT_PROSE;
  // "Can you never do that again?" is a rule, and "Thanks, and remember the deadline" is no small talk.
  if (speaker === 'user' && (opens || cues & BINDING))
    return left * (isQuestion(passage) && !opens ? 0.85 : 1);
  if (isQuestion(passage)) left *= QUESTION[side];
  else if (!'.!。！'.includes(ending)) left *= FRAGMENT[side];
  for (const { cue, worth } of CUE_DISCOUNTS) if (cues & cue) left *= worth[side];
  return left;
}

function isProse({ code, wordiness }: Passage): boolean {
  return !code && wordiness >= PROSE_WORDINESS;
}

export function isQuestion({ source, end }: Passage): boolean {
  return '?？'.includes(source.part.text.charAt(end - 1));
}

/**
 * A later correction that repeats all of a passage's terms, or all but the value that changed, takes its place
 * and its score. Only the user can supersede the user.
 */
function lowerSuperseded(scored: readonly Scored[]): void {
  const corrections = new Map<Term, Scored>();
  const correctionOf = ({ passage }: Scored, term: Term | undefined): Scored | undefined => {
    const later = term && corrections.get(term);
    return later && supersedes(later.passage, passage) ? later : undefined;
  };
  for (const each of scored) {
    const { terms, cues } = each.passage;
    // One of the first two terms is not the value that changed.
    const later = correctionOf(each, terms[0]) ?? correctionOf(each, terms[1]);
    if (later) {
      later.score = Math.max(later.score, each.score);
      each.score *= SUPERSEDED;
      each.superseded = true;
    }
    if (cues & Cue.correction && isProse(each.passage) && !isQuestion(each.passage)) {
      for (const term of terms) if (!corrections.has(term)) corrections.set(term, each);
    }
  }
}

function supersedes(correction: Passage, passage: Passage): boolean {
  if (correction.source.exchange.turn <= passage.source.exchange.turn) return false;
  const isDropped = (term: Term): boolean => !correction.terms.includes(term);
  const value = passage.terms.find(isDropped);
  if (!value) return true;
  if (value.shape === 'word' || value !== passage.terms.findLast(isDropped)) return false;
  return correction.terms.some((term) => term.shape === value.shape && !passage.terms.includes(term));
}
