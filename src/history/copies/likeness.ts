/** Which lines are likely to come from a text that is being deleted. This only ticks a box: the user decides. */
import type { Conversation } from '../../core/conversation/conversation';
import { partsOf } from '../../core/conversation/exchange';
import { isFunctionWord, stem } from '../../core/words/terms';
import { fold, splitWords } from '../index/tokens';

/** A line with this share of its words in the deleted text says much the same. */
const MOST_WORDS = 0.6;

export interface Likeness {
  /** Most of its words are in the deleted text. */
  restates(line: string): boolean;
  /** It restates it, or has a word that the user wrote only there. */
  drawsOn(line: string): boolean;
}

/** `ids` name exchanges, carried pins or the brief. */
export function likenessTo(conversation: Conversation, ids: readonly string[]): Likeness {
  const typed = ids.flatMap((id) => {
    const entry = conversation.entry(id);
    return entry && 'text' in entry ? termsOf(entry.text) : [];
  });
  const deleted = new Set(typed);
  const elsewhere = new Set<string>();
  for (const exchange of conversation.exchanges) {
    const isDeleted = ids.includes(exchange.id);
    for (const { source, text } of partsOf(exchange)) {
      if (isDeleted) for (const term of termsOf(text)) deleted.add(term);
      else if (source === 'user') for (const term of termsOf(text)) elsewhere.add(term);
    }
  }
  const own = new Set(typed.filter((term) => !elsewhere.has(term)));
  const restates = (line: string): boolean => {
    const terms = termsOf(line);
    const shared = terms.filter((term) => deleted.has(term));
    return shared.length > 0 && shared.length >= MOST_WORDS * terms.length;
  };
  return { restates, drawsOn: (line) => termsOf(line).some((term) => own.has(term)) || restates(line) };
}

function termsOf(text: string): string[] {
  return splitWords(text)
    .map(fold)
    .filter((word) => !isFunctionWord(word))
    .map(stem);
}
