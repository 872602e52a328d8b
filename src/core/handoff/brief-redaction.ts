/** Recognising an erased exchange's words in a handoff's brief or a title, which are plain text. */
import { utf8Length } from '../text';
import type { Conversation } from '../conversation/conversation';
import type { EntryOf } from '../conversation/entries';
import { type Part, partsOf } from '../conversation/exchange';
import { literalPattern } from '../conversation/find';
import { openingExchanges } from '../recall/opening';

export interface Traces {
  /** What was erased, with its white space folded. */
  texts: string[];
  /** Words such as a password or a host's name, which nothing else in the conversation has. */
  ownWords: string[];
  /** The same for numbers, such as a PIN or a port. */
  ownNumbers: Set<string>;
}

/** Anything shorter could be the same by chance. */
const SHORTEST_QUOTE = 12;
const SHORTEST_WORD = 6;
const WORD = /[^\s"'`()[\]<>,;]+/g;
const NUMBER = /\d{3,}/g;
const UNUSUAL = /\d|\p{L}[^\p{L}]+\p{L}/u;

export function tracesOf(conversation: Conversation, erasedIds: readonly string[]): Traces {
  const erased = erasedIds.flatMap((id) => {
    const exchange = conversation.exchange(id);
    const entry = conversation.entry(id);
    if (exchange) return partsOf(exchange).map(({ text }) => text);
    if (entry?.type === 'handoff')
      return openingExchanges(conversation, { withCopies: false }).map(({ message }) => message.text);
    return entry?.type === 'carried' ? [entry.text] : [];
  });
  const ownWords = new Set(
    erased.flatMap((text) => {
      const words = wordsOf(text);
      return words.length === 1 ? words : words.filter((word) => UNUSUAL.test(word));
    }),
  );
  // Files and logs are full of numbers that a brief may have by chance.
  const said = erasedIds
    .flatMap((id) => conversation.exchange(id) ?? [])
    .flatMap(partsOf)
    .filter(isSaid);
  const ownNumbers = new Set(said.flatMap(({ text }) => numbersIn(text)));
  for (const exchange of conversation.exchanges.filter(({ id }) => !erasedIds.includes(id))) {
    for (const part of partsOf(exchange)) {
      for (const word of wordsOf(part.text)) ownWords.delete(word);
      if (isSaid(part)) for (const number of numbersIn(part.text)) ownNumbers.delete(number);
    }
  }
  return {
    texts: erased.map(folded),
    ownWords: [...ownWords].filter((word) => word.length >= SHORTEST_WORD),
    ownNumbers,
  };
}

/** The brief without each line that quotes a sentence of what was erased, or has one of its own words. */
export function withoutTraces(brief: string, { texts, ownWords, ownNumbers }: Traces): string {
  const isQuoted = (piece: string): boolean =>
    piece.length >= SHORTEST_QUOTE &&
    texts.some((text) => text.includes(piece) || isCorrectedQuote(piece, text));
  const hasTrace = (line: string): boolean =>
    ownWords.some((word) => line.includes(word)) ||
    numbersIn(line).some((number) => ownNumbers.has(number)) ||
    line
      .replace(/^\s*(?:[-*]|\d+\.)\s/, '')
      .split(/…|[.:!?] |["“”]/)
      .some((piece) => isQuoted(folded(piece)));
  return brief
    .split('\n')
    .filter((line) => !hasTrace(line))
    .join('\n');
}

/** Cairn's brief puts a corrected value into the sentence that had the old one. */
function isCorrectedQuote(piece: string, text: string): boolean {
  const words = piece.split(' ');
  return words.some((_, index) => {
    const sides = [words.slice(0, index).join(' '), words.slice(index + 1).join(' ')];
    if (sides.join('').length < SHORTEST_QUOTE || !sides.every((side) => text.includes(side))) return false;
    const [before, after] = sides.map((side) => (side ? literalPattern(side).source : ''));
    return new RegExp(`${before} ?\\S+ ?${after}`, 'u').test(text);
  });
}

/** The titles, past ones included, that repeat part of these messages. Rename offers the first one to edit. */
export function titlesQuoting(conversation: Conversation, erasedIds: readonly string[]): EntryOf<'title'>[] {
  const titles = conversation.entries.filter((entry) => entry.type === 'title');
  if (titles.length === 0) return [];
  const { ownWords } = tracesOf(conversation, erasedIds);
  const texts = erasedIds
    .map((id) => conversation.entry(id))
    .flatMap((entry) => {
      if (!entry || !('text' in entry)) return [];
      return [entry.text, ...('attachments' in entry ? entry.attachments.map(({ name }) => name) : [])];
    })
    .map(folded)
    .filter((text) => text !== '');
  return titles.filter(({ text }) => {
    const title = folded(text);
    const words = wordsOf(title);
    const pieces = shortestQuotesIn(title);
    return (
      ownWords.some((word) => title.includes(word)) ||
      texts.some(
        (erased) =>
          ` ${words.join(' ')} `.includes(` ${wordsOf(erased.slice(0, title.length + 1)).join(' ')} `) ||
          (title !== '' && erased.startsWith(title)) ||
          pieces.some((piece) => erased.includes(piece)),
      )
    );
  });
}

/** Measured in bytes, since a few Chinese characters say as much as a dozen letters. */
function shortestQuotesIn(text: string): string[] {
  const characters = [...text];
  return characters.flatMap((_, start) => {
    let piece = '';
    for (const character of characters.slice(start, start + SHORTEST_QUOTE)) {
      piece += character;
      if (utf8Length(piece) >= SHORTEST_QUOTE) return [piece];
    }
    return [];
  });
}

function wordsOf(text: string): string[] {
  return (text.match(WORD) ?? []).map((word) => ('.:!?'.includes(word.slice(-1)) ? word.slice(0, -1) : word));
}

function numbersIn(text: string): string[] {
  return text.match(NUMBER) ?? [];
}

function isSaid({ source }: Part): boolean {
  return source === 'user' || source === 'assistant';
}

export function folded(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
