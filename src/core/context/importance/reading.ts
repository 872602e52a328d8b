/** Reads exchanges into passages, with the terms and cues of each. Every distinct word is examined once. */
import { type Exchange, type Part, partsOf } from '../../conversation/exchange';
import { CUES_BY_WORD, SENTENCE_START, type WordCues } from './cues';
import { type Span, splitPassages } from './passages';
import { isFunctionWord, plainForm, stem, wordsOf } from './terms';

/** A word in all its forms, and how the text that was read uses it. */
export interface Term {
  /** How surely it is an identifier, a path, a number or a name, from 0 to 1. */
  specificity: number;
  /** How many passages hold it. */
  passages: number;
  /** How many exchanges hold it, and the last of them. */
  exchanges: number;
  lastTurn: number;
  byUser: boolean;
  lastPassage: number;
}

export interface Passage extends Span {
  readonly exchange: Exchange;
  readonly part: Part;
  readonly partIndex: number;
  /** Each term once, without function words. */
  readonly terms: readonly Term[];
  readonly cues: number;
  readonly asks: boolean;
}

interface Word {
  readonly plain: string;
  readonly term: Term | undefined;
  readonly cues: WordCues | undefined;
  readonly capitalised: boolean;
}

const NAME_SPECIFICITY = 0.4;
const START_CUES = CUES_BY_WORD.get(SENTENCE_START);

export class Reader {
  private readonly words = new Map<string, Word>();
  private readonly terms = new Map<string, Term>();
  private passageCount = 0;

  read(exchange: Exchange): Passage[] {
    const passages: Passage[] = [];
    partsOf(exchange).forEach((part, partIndex) => {
      for (const span of splitPassages(part.text))
        passages.push(this.passage(exchange, part, partIndex, span));
    });
    return passages;
  }

  private passage(exchange: Exchange, part: Part, partIndex: number, { start, end, code }: Span): Passage {
    const text = part.text.slice(start, end);
    const serial = ++this.passageCount;
    const terms: Term[] = [];
    let cues = 0;
    let previous = START_CUES;
    for (const spelling of wordsOf(text)) {
      const word = this.words.get(spelling) ?? this.learn(spelling);
      const { term } = word;
      cues |= (word.cues?.alone ?? 0) | (previous?.before.get(word.plain) ?? 0);
      if (term && term.lastPassage !== serial) {
        if (word.capitalised && previous !== START_CUES) term.specificity ||= NAME_SPECIFICITY;
        if (term.lastTurn !== exchange.turn) term.exchanges++;
        term.byUser ||= part.source === 'user';
        term.lastTurn = exchange.turn;
        term.lastPassage = serial;
        term.passages++;
        terms.push(term);
      }
      previous = word.cues;
    }
    return { start, end, code, exchange, part, partIndex, terms, cues, asks: text.endsWith('?') };
  }

  private learn(spelling: string): Word {
    const plain = plainForm(spelling);
    const term = isFunctionWord(plain) ? undefined : this.termFor(spelling, plain);
    const capitalised = /^\p{Lu}/u.test(spelling);
    const word = { plain, term, cues: CUES_BY_WORD.get(plain), capitalised };
    this.words.set(spelling, word);
    return word;
  }

  private termFor(spelling: string, plain: string): Term {
    const specificity = specificityOf(spelling);
    const key = specificity > 0 ? spelling : stem(plain);
    const fresh = { specificity, passages: 0, exchanges: 0, lastTurn: 0, byUser: false, lastPassage: 0 };
    const term = this.terms.get(key) ?? fresh;
    this.terms.set(key, term);
    return term;
  }
}

/** What a word's shape alone says. */
function specificityOf(spelling: string): number {
  if (/^(?:e\.g|i\.e|and\/or|\d)$/i.test(spelling)) return spelling.length === 1 ? 0.2 : 0;
  if (/[\d_./\\:@]|[a-z][A-Z]|[A-Z]{2}[a-z]{2}/.test(spelling)) return 1;
  if (/^[A-Z]{2,}s?$/.test(spelling)) return 0.4;
  return spelling.includes('-') ? 0.3 : 0;
}
