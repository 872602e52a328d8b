/**
 * Finds where the user replaced a value ("use 4100 instead"), so that a brief can state the one that holds.
 * Where it is unclear which value is meant, nothing is replaced.
 */
import { type Exchange, isInContext } from '../conversation/exchange';
import { literalPattern } from '../conversation/find';
import { splitPassages } from '../trim/importance/passages';
import { isFunctionWord, plainForm, type Shape, shapeOf } from '../trim/importance/terms';
import { sentencesOf, stemsOf, withSubject } from './sentences';

interface Value {
  text: string;
  shape: Shape;
  /** The nearest telling word on each side, such as "port". */
  labels: string[];
  before: string;
}

interface Statement {
  text: string;
  /** Undefined for a line of the brief with which the conversation began. */
  exchange?: Exchange;
  values?: Value[];
}

interface Change {
  old: Value;
  value: string;
}

interface Correction {
  turn: number;
  sentence: string;
  changes: Change[];
  /** What it corrected, with the new values. */
  statements: string[];
  /** What else the sentence says. */
  rest: string[];
}

/** A correction is matched against this many of the newest sentences, and as many of the first. */
const REACH = 200;
const WORD = /[\p{L}\p{N}_](?:[\p{L}\p{N}_./@'’-]*[\p{L}\p{N}_])?/gu;
const CLAUSE_END = /[,;:] | - | (?=(?:and|but|because|since|so) )/;
const REPLACES =
  /\b(?:instead|rather than|make (?:it|that)|(?:go back|revert) to|(?:chang|switch|bump|rais|lower|increas|reduc|renam|replac|upgrad|mov)\w* (?:\S+ ){0,6}(?:to|with))\b|, not\b|->|→/i;
const HINTS = /\b(?:actually|correction|i meant|scratch that|(?:is|are|be) now|now[.!]?$)/i;
/** "I get 404 instead of 200" says what went wrong, and not what is wanted. */
const REPORTS = /\b(?:gets?|got|getting|see|\w*(?:return|show|print|give|say)(?:s|ed|ing)|uses|why|still)\b/i;
const BEFORE_OLD = /\b(?:instead of|rather than|not|no longer|from|replace)(?: \p{L}+){0,2}\W+$/iu;
const AFTER_OLD = /^\W*(?:\p{L}+ )?(?:to|with) |^\W*(?:->|→)/u;
const PLAIN_PAIR = /\buse (\p{L}+),? (?:instead of|rather than|not) (\p{L}+)[.!]?$/iu;
/** It says why the old value had to go, which is of no use once that is gone. */
const GIVES_REASON = /\b(?:is|was|already) (?:taken|in use|busy|blocked|wrong|too \w+)\b/i;
/** "Never use port 3000" still holds, where "never more than 3" is a limit that can change. */
const FORBIDS =
  /(?:\b(?:not|never|no|avoid)|n['’]t)(?: (?!than|exceed|over|above|below|under)\p{L}+){0,3}\W+$/iu;
/** It takes something back, even if there is no telling what. In a paste, such words are a program's. */
const TAKES_BACK = /\binstead\b|\bswitch(?: \w+)? to\b|\b(?:forget|scratch) that\b/i;
const LONGEST_TYPED_MESSAGE = 400;
const UNIT = String.raw` ?(?:m?s|(?:millisecond|sec|second|min|minute|hour|day|week|month|year|byte)s?|[hd]|[kmgt]i?b)\b`;
const STARTS_WITH_UNIT = new RegExp(`^${UNIT}`, 'i');
const ENDING_UNIT = new RegExp(`(?<=^[\\d.]+)${UNIT}$`, 'i');
const FILLERS = new Set(
  stemsOf(
    'instead rather change switch bump raise lower increase reduce rename replace upgrade move set go ok sorry oh wait correction meant scratch back revert',
  ),
);

export class Corrections {
  /** Sentences that take back something which was not found. A brief must not give the old alone. */
  readonly unplaced: { text: string; exchange: Exchange }[] = [];
  private readonly found: Correction[] = [];

  constructor(exchanges: readonly Exchange[], inherited: readonly string[]) {
    const said: Statement[] = inherited.map((text) => ({ text }));
    for (const exchange of exchanges.filter(isInContext)) {
      for (const text of sentencesOf(exchange.message.text)) {
        if (this.read(text, exchange, said, exchanges) || GIVES_REASON.test(text)) continue;
        said.push({ text, exchange });
        const isTyped = exchange.message.text.length <= LONGEST_TYPED_MESSAGE;
        if (isTyped && TAKES_BACK.test(text) && !REPORTS.test(text) && !text.endsWith('?'))
          this.unplaced.push({ text, exchange });
      }
    }
  }

  /** Each statement that was corrected, as it holds now. */
  get statements(): string[] {
    return this.found.flatMap(({ statements }, index) =>
      statements.map((text) => this.found.slice(index + 1).reduce(corrected, text)),
    );
  }

  /** What the user said at `turn`, with the values that hold now. */
  current(text: string, turn: number): string {
    return this.found.filter((each) => each.turn >= turn).reduce(corrected, text);
  }

  /** It corrects an earlier statement, or speaks of a value that has been replaced since `turn`. */
  isOutdated(text: string, turn: number): boolean {
    return this.found.some(
      (each) =>
        each.turn >= turn && (each.sentence === text || each.changes.some(({ old }) => speaksOf(text, old))),
    );
  }

  /** Gives whether the sentence is a correction. */
  private read(
    sentence: string,
    exchange: Exchange,
    said: Statement[],
    exchanges: readonly Exchange[],
  ): boolean {
    if (!(REPLACES.test(sentence) || HINTS.test(sentence))) return false;
    const near = said.length > 2 * REACH ? [...said.slice(0, REACH), ...said.slice(-REACH)] : said;
    const clauses = sentence.split(CLAUSE_END);
    const matches = clauses.flatMap((clause) => bestMatch(clause, sentence, near, exchange.turn) ?? []);
    if (matches.length === 0) return false;

    const changes = matches.map(({ old, value }) => ({ old, value }));
    const statements = matches.map(({ statement: { text, exchange: source } }) =>
      changes.reduce(
        withChange,
        source ? this.current(withSubject(text, source, exchanges), source.turn) : text,
      ),
    );
    const isSpent = (clause: string): boolean =>
      changes.some(({ old, value }) => clause.includes(old.text) || clause.includes(value));
    const rest = clauses.filter((clause) => !isSpent(clause) && tellingWords(clause).length > 1);
    this.found.push({ turn: exchange.turn, sentence, changes, statements: [...new Set(statements)], rest });
    for (const statement of near) {
      const text = changes.reduce(withChange, statement.text);
      if (text !== statement.text) Object.assign(statement, { text, values: undefined });
    }
    return true;
  }
}

function corrected(text: string, { sentence, statements, rest, changes }: Correction): string {
  const restated = text.replace(sentence, () => [...statements, ...rest].join(' '));
  return changes.reduce(withChange, restated);
}

function withChange(text: string, { old, value }: Change): string {
  if (!text.includes(old.text)) return text;
  // "2 minutes" takes the place of "30 seconds", where a bare "45" keeps the unit.
  const hasUnit = ENDING_UNIT.test(value);
  const replaced = hasUnit
    ? new RegExp(`${patternOf(old.text).source}(?:${UNIT})?`, 'giu')
    : patternOf(old.text);
  const replacement = /^[\d.]+$/.test(value) ? value + (ENDING_UNIT.exec(old.text)?.[0] ?? '') : value;
  return splitPassages(text).reduceRight((whole, { start, end }) => {
    const sentence = text.slice(start, end);
    if (!speaksOf(sentence, old) || patternOf(value).test(sentence)) return whole;
    const changed = GIVES_REASON.test(sentence)
      ? ''
      : sentence.replace(replaced, (found, at: number) =>
          FORBIDS.test(sentence.slice(0, at)) ? found : replacement,
        );
    return whole.slice(0, start) + changed + whole.slice(end);
  }, text);
}

/** The same number may also be a timeout, so it counts only with its label, or as the port of an address. */
function speaksOf(text: string, old: Value): boolean {
  if (!patternOf(old.text).test(text)) return false;
  if (
    old.shape !== 'number' ||
    old.labels.length === 0 ||
    text.includes(`:${old.text}`) ||
    GIVES_REASON.test(text)
  )
    return true;
  return valuesIn(text).some((each) => each.text === old.text && shares(each.labels, old.labels));
}

function patternOf(value: string): RegExp {
  return new RegExp(`(?<![\\w.])${literalPattern(value).source}(?!\\w|\\.\\w)`, 'gu');
}

/** The earlier value that the clause replaces. Of equally likely ones, only one from the last message counts. */
function bestMatch(
  clause: string,
  sentence: string,
  said: Statement[],
  turn: number,
): (Change & { statement: Statement }) | undefined {
  if (REPORTS.test(sentence) && !/^(?:\w+ )?(?:use|make|set|change|switch)\b/i.test(clause)) return undefined;
  const plainPair = PLAIN_PAIR.exec(sentence)?.slice(1) ?? [];
  const own = valuesIn(clause, plainPair);
  const fresh = own.filter((each) => !isMarkedOld(each, clause, own));
  const matches = said.flatMap((statement) => {
    const values =
      plainPair.length > 0
        ? valuesIn(statement.text, plainPair)
        : (statement.values ??= valuesIn(statement.text));
    return fresh
      .filter(({ text }) => !values.some((each) => each.text === text))
      .flatMap((value) =>
        values
          .filter((old) => !FORBIDS.test(old.before) && !fresh.some(({ text }) => text === old.text))
          .map((old) => ({
            statement,
            old,
            value: withUnit(value, clause),
            score: likelihood(old, value, statement.text, clause, sentence),
          })),
      )
      .filter(({ score }) => score > 0);
  });
  const top = matches.reduce((most, { score }) => Math.max(most, score), 0);
  const best = matches.filter(({ score }) => score === top);
  const rivals = (each: typeof best): number =>
    new Set(each.map(({ old, value }) => `${old.text} ${value}`)).size;
  const chosen =
    rivals(best) > 1 ? best.filter(({ statement }) => (statement.exchange?.turn ?? -1) >= turn - 1) : best;
  return rivals(chosen) === 1 ? chosen.at(-1) : undefined;
}

function withUnit({ text, shape, before }: Value, clause: string): string {
  const unit = shape === 'number' && STARTS_WITH_UNIT.exec(clause.slice(before.length + text.length))?.[0];
  return unit ? text + unit : text;
}

function isMarkedOld(value: Value, clause: string, all: Value[]): boolean {
  const after = clause.slice(value.before.length + value.text.length);
  return BEFORE_OLD.test(value.before) || (value !== all.at(-1) && AFTER_OLD.test(after));
}

function likelihood(old: Value, value: Value, statement: string, clause: string, sentence: string): number {
  if ((old.shape === 'number') !== (value.shape === 'number')) return 0;
  const ownWords = stemsOf(`${value.text} ${old.text}`);
  const words = tellingWords(clause).filter((word) => !ownWords.includes(word));
  const statementWords = stemsOf(statement);
  const shared = words.filter((word) => statementWords.includes(word)).length;
  const evidence = shared + 2 * Number(shares(old.labels, value.labels));
  const isNamed = patternOf(old.text).test(sentence);
  if (isNamed)
    return REPLACES.test(sentence) && (words.length === 0 || shared > 0 || old.text.length > 2)
      ? 10 + evidence
      : 0;
  // "Instead of 5000" names the old value, and this is another.
  if (old.shape !== value.shape || /\b(?:instead of|rather than|from)\b/i.test(clause)) return 0;
  if (words.length === 0)
    return REPLACES.test(sentence) || old.shape === 'number' ? resemblance(old, value) : 0;
  const isLabelled =
    shares(value.labels, statementWords) && (old.shape === 'number' || resemblance(old, value) > 0);
  return isLabelled &&
    (shared === words.length || (REPLACES.test(clause) && shares(old.labels, value.labels)))
    ? 2 + evidence
    : 0;
}

/** All that a bare "use X instead" has to go by. */
function resemblance(old: Value, value: Value): number {
  const form = ({ text, shape, before }: Value): string | undefined => {
    if (shape === 'number') return text.replace(/\d/g, '0');
    return shape === 'identifier'
      ? /\.\p{L}+$|\//u.exec(text)?.[0]
      : /(\w+)\W*$/.exec(before.toLowerCase())?.[1];
  };
  if (form(old) !== undefined && form(old) === form(value)) return 2;
  return old.shape === 'number' && Math.abs(old.text.length - value.text.length) === 1 ? 1 : 0;
}

/** Numbers, identifiers and names, and any of the words in `plain`. */
function valuesIn(text: string, plain: readonly string[] = []): Value[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const before = text.slice(0, index);
    const isName = /^\p{Lu}/u.test(word) && /\p{L}\W* $/u.test(before) && !isFunctionWord(plainForm(word));
    const spelt = shapeOf(word);
    const shape = isName && /^\p{L}+$/u.test(word) ? 'name' : spelt;
    if (shape === 'word' && !plain.includes(word)) return [];
    const after = text.slice(index + word.length).split(CLAUSE_END)[0] ?? '';
    const labels = [tellingWords(before).at(-1), tellingWords(after)[0]];
    return { text: word, shape, before, labels: labels.filter((each) => each !== undefined) };
  });
}

function tellingWords(text: string): string[] {
  return stemsOf(text).filter((word) => !FILLERS.has(word) && !/^\d/.test(word));
}

function shares(some: readonly string[], others: readonly string[]): boolean {
  return some.some((word) => others.includes(word));
}
