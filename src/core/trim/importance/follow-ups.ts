/**
 * Finds what the user later said on a passage's subject, so that a rule is not quoted without the words that may
 * have changed it. It ranks by shared words, and never decides which of the two holds.
 */
import { Cue } from '../../words/cues';
import type { Passage, Term } from './reading';
import { isQuestion, type Scored } from './score';
import { innerWords, isFunctionWord, plainForm, stem } from '../../words/terms';

const MOST_FOLLOW_UPS = 3;
/** A word that the user says all the time is looked for only in its newest uses, which keeps the cost linear. */
const NEWEST_USES = 200;
/** A correction this soon after a passage may be about it without naming it: "Use 4100 instead." */
const NEARBY = { turns: 2, passages: 12, likeness: 0.3 };
/** What a passage's likeness is multiplied by. */
const FACTOR = { correction: 3, rule: 1.5, question: 0.3 };
const LEAST_RANK = 0.15;

export class FollowUps {
  /** What the user said outside code blocks, oldest first. */
  readonly said: readonly Scored[];

  private readonly places = new Map<Passage, number>();
  private readonly placesByWord = new Map<string, number[]>();
  private readonly wordsByTerm = new Map<Term, string[]>();
  private readonly found = new Map<Passage, Passage[]>();

  constructor(scored: readonly Scored[]) {
    this.said = scored
      .filter(({ passage }) => passage.source.part.source === 'user' && !passage.code)
      .sort((a, b) => a.passage.source.exchange.turn - b.passage.source.exchange.turn);
    for (const [place, { passage }] of this.said.entries()) {
      this.places.set(passage, place);
      for (const word of this.wordsIn(passage)) {
        const places = this.placesByWord.get(word) ?? [];
        places.push(place);
        this.placesByWord.set(word, places);
      }
    }
  }

  /** Passages of later messages, the likeliest first. Only the user's own passages have any. */
  of(passage: Passage): Passage[] {
    const followUps = this.found.get(passage) ?? this.find(passage);
    this.found.set(passage, followUps);
    return followUps;
  }

  private find(passage: Passage): Passage[] {
    const place = this.places.get(passage);
    if (place === undefined) return [];
    const { turn } = passage.source.exchange;
    const ranked = [...this.likenesses(passage, place)]
      .flatMap(([at, likeness]) => {
        const later = this.said[at]?.passage;
        if (!later || later.source.exchange.turn <= turn || later.freshness === 0) return [];
        return { later, at, rank: likeness * factorOf(later) };
      })
      .filter(({ rank }) => rank >= LEAST_RANK)
      .sort((a, b) => b.rank - a.rank || b.at - a.at);
    // Of several changes of mind, the last is the one that must not be missed.
    const [newest] = ranked.filter(({ later }) => isCorrection(later)).sort((a, b) => b.at - a.at);
    return [...new Set(newest ? [newest, ...ranked] : ranked)]
      .slice(0, MOST_FOLLOW_UPS)
      .map(({ later }) => later);
  }

  /** By place, the share of the passage's words that a later one has. Rare words count for more. */
  private likenesses(passage: Passage, place: number): Map<number, number> {
    const uses = [...this.wordsIn(passage)].map((word) => this.placesByWord.get(word) ?? []);
    const weightOf = (places: number[]): number => Math.log(1 + this.said.length / places.length);
    const whole = uses.reduce((sum, places) => sum + weightOf(places), 0);
    const likenesses = new Map<number, number>();
    const add = (at: number, likeness: number): void => {
      if (at > place) likenesses.set(at, (likenesses.get(at) ?? 0) + likeness);
    };
    for (const places of uses) for (const at of places.slice(-NEWEST_USES)) add(at, weightOf(places) / whole);

    const lastNearby = passage.source.exchange.turn + NEARBY.turns;
    for (const [step, { passage: later }] of this.said.slice(place, place + NEARBY.passages).entries())
      if (isCorrection(later) && later.source.exchange.turn <= lastNearby) add(place + step, NEARBY.likeness);
    return likenesses;
  }

  private wordsIn({ terms }: Passage): Set<string> {
    return new Set(terms.flatMap((term) => this.wordsOf(term)));
  }

  /** With its inner words, so that "month-first" meets "day-first". */
  private wordsOf(term: Term): string[] {
    const words =
      this.wordsByTerm.get(term) ??
      [term.key, ...innerWords(term.key)]
        .map(plainForm)
        .filter((word) => !isFunctionWord(word))
        .map(stem);
    this.wordsByTerm.set(term, words);
    return words;
  }
}

function isCorrection(passage: Passage): boolean {
  return (passage.cues & Cue.correction) !== 0 && !isQuestion(passage);
}

function factorOf(passage: Passage): number {
  if (isCorrection(passage)) return FACTOR.correction;
  if (passage.cues & (Cue.rule | Cue.decision | Cue.correction)) return FACTOR.rule;
  return isQuestion(passage) ? FACTOR.question : 1;
}
