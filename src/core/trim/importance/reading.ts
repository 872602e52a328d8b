/** Reads exchanges into passages, with the terms and cues of each. Every distinct word is examined once. */
import { type Exchange, isInContext, type Part, partsOf } from '../../conversation/exchange';
import { CUES_BY_WORD, SENTENCE_START, type WordCues } from '../../words/cues';
import { WordPairs } from './pairs';
import { type PassageRange, splitPassages } from '../../words/passages';
import { isFunctionWord, plainForm, type Shape, shapeOf, stem } from '../../words/terms';
import { Vocabulary } from '../../words/vocabulary';

/** A word in all its forms, and how the conversation uses it. */
export interface Term {
  /** Its stem; or its exact spelling, if it is an identifier or a number. */
  readonly key: string;
  shape: Shape;
  /** How many passages hold it, and how many messages, attachments and tool results. */
  passages: number;
  parts: number;
  lastTurn: number;
  byUser: boolean;
  /** The passage in which it was last read. */
  readIn: Passage | undefined;
}

/** One text of an exchange, with its place in `partsOf`. */
export interface PassageSource {
  readonly exchange: Exchange;
  readonly part: Part;
  readonly index: number;
}

export interface Passage extends PassageRange {
  readonly source: PassageSource;
  /** Each term once. Function words are not terms. */
  readonly terms: Term[];
  cues: number;
  /** The share of its pairs of words that no passage read before it has. 0 is a repeat. */
  freshness: number;
  /** The share of its characters that are in words or single spaces. Logs and tables have less than prose. */
  wordiness: number;
}

interface Word {
  readonly number: number;
  readonly length: number;
  readonly term: Term | undefined;
  readonly cues: WordCues | undefined;
  readonly capitalised: boolean;
}

/**
 * Reading holds up the next request, so its cost is bounded. The user's messages are always read whole, and so
 * are this many characters of everything else, newest first. Of older texts, only the start is read.
 */
const READ_WHOLE = 5_000_000;
const SKIMMED_LENGTH = 400;

const START_CUES = CUES_BY_WORD.get(SENTENCE_START);

/**
 * The passages of all that the model may see: the user's messages, newest first, and then the rest
 * likewise. Of a thing said twice, the user's own and latest wording is thus the one that is fresh.
 */
export function readPassages(exchanges: readonly Exchange[]): Passage[] {
  const sources = exchanges
    .filter(isInContext)
    .reverse()
    .flatMap((exchange) => partsOf(exchange).map((part, index) => ({ exchange, part, index })));
  const reader = new Reader(sources.reduce((sum, { part }) => sum + part.text.length, 0));
  for (const source of sources) if (source.part.source === 'user') reader.read(source, Infinity);
  let left = READ_WHOLE;
  for (const source of sources.filter(({ part }) => part.source !== 'user')) {
    reader.read(source, Math.max(left, SKIMMED_LENGTH));
    left -= source.part.text.length;
  }
  return reader.passages;
}

export function textOf({ source, start, end }: Pick<Passage, 'source' | 'start' | 'end'>): string {
  return source.part.text.slice(start, end);
}

class Reader {
  readonly passages: Passage[] = [];
  private readonly vocabulary = new Vocabulary((spelling) => this.learn(spelling));
  private wordCount = 0;
  private readonly terms = new Map<string, Term>();
  private readonly pairs: WordPairs;

  constructor(characters: number) {
    this.pairs = new WordPairs(characters);
  }

  read(source: PassageSource, maxLength: number): void {
    const { text } = source.part;
    const spans =
      text.length > maxLength ? splitPassages(text.slice(0, maxLength)).slice(0, -1) : splitPassages(text);
    for (const { start, end, code } of spans) {
      const passage = { start, end, code, source, terms: [], cues: 0, freshness: 0, wordiness: 0 };
      if (this.readWords(passage) > 0) this.passages.push(passage);
    }
  }

  /** Fills in the passage, and gives the number of its words. */
  private readWords(passage: Passage): number {
    const words = this.vocabulary.read(passage.source.part.text, passage.start, passage.end);
    let previous: Word | undefined;
    let newPairs = 0;
    let letters = 0;
    for (const word of words) {
      const leading = previous ? previous.cues : START_CUES;
      if (word.cues) passage.cues |= word.cues.alone | (leading?.before.get(word.cues) ?? 0);
      if (this.pairs.add(previous?.number ?? 0, word.number)) newPairs++;
      if (word.term) {
        if (word.capitalised && previous && word.term.shape === 'word') word.term.shape = 'name';
        countUse(word.term, passage);
      }
      letters += word.length + 1;
      previous = word;
    }
    passage.freshness = newPairs / words.length;
    passage.wordiness = letters / (passage.end - passage.start);
    return words.length;
  }

  private learn(spelling: string): Word {
    const plain = plainForm(spelling);
    return {
      number: ++this.wordCount,
      length: spelling.length,
      term: isFunctionWord(plain) ? undefined : this.termFor(spelling, plain),
      cues: CUES_BY_WORD.get(plain),
      capitalised: /^\p{Lu}/u.test(spelling),
    };
  }

  private termFor(spelling: string, plain: string): Term {
    const shape = shapeOf(spelling);
    const key = shape === 'word' ? stem(plain) : spelling.replace(/['’]s$/, '');
    const unused = { key, shape, passages: 0, parts: 0, lastTurn: 0, byUser: false, readIn: undefined };
    const term = this.terms.get(key) ?? unused;
    this.terms.set(key, term);
    return term;
  }
}

function countUse(term: Term, passage: Passage): void {
  if (term.readIn === passage) return;
  const { source } = passage;
  if (term.readIn?.source !== source) term.parts++;
  term.passages++;
  term.lastTurn = Math.max(term.lastTurn, source.exchange.turn);
  term.byUser ||= source.part.source === 'user';
  term.readIn = passage;
  passage.terms.push(term);
}
