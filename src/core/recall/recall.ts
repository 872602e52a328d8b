/** A look-up: searching what lies behind the cut and in other conversations, and choosing what to quote. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { isInContext } from '../conversation/exchange';
import type { Source } from '../conversation/reach';
import { buildIndex, type ConversationIndex } from './indexing';
import { pack, type SourcedQuote } from './pack';
import { splitPhrasings } from './query';
import { type Match, rank } from './rank';
import { quotesText } from './render';
import type { Steps } from './steps';

/** Another conversation, as it is searched. */
export interface Searchable {
  index: ConversationIndex;
  /** What is left out or erased there. A fork may hold a copy, which must not bring it back. */
  hidden: readonly string[];
}

const ownIndexes = new WeakMap<Conversation, { revisions: string; index: ConversationIndex }>();

export function hiddenIn({ exchanges, erasedIds }: Conversation): string[] {
  return [...exchanges.flatMap((exchange) => (isInContext(exchange) ? [] : exchange.id)), ...erasedIds];
}

/** Best first. A match's `source` is its place in `others`, or `others.length` for the conversation itself. */
export function* search(
  conversation: Conversation,
  others: readonly Searchable[],
  query: string,
): Steps<Match[]> {
  const index = yield* indexBeforeCut(conversation);
  const matches = yield* rank([...others, { index }], splitPhrasings(query));
  const hidden = new Set([...conversation.erasedIds, ...others.flatMap((other) => other.hidden)]);
  return matches.filter(
    ({ source, message }) =>
      source === others.length || !(hidden.has(message) || conversation.exchange(message)),
  );
}

/**
 * The best passages whose text takes at most `roomBytes`. `ids` are those of the `others` that were searched,
 * and `sources` the ones among them that have been read.
 */
export function chooseRecalled(
  conversation: Conversation,
  matches: readonly Match[],
  roomBytes: number,
  { ids, sources }: { ids: readonly string[]; sources: ReadonlyMap<string, Source> } = {
    ids: [],
    sources: new Map(),
  },
): Quote[] {
  const quotesOf = (chosen: readonly SourcedQuote[]): Quote[] =>
    chosen.map(({ source, quote }) =>
      source < ids.length ? { ...quote, conversation: ids[source] } : quote,
    );
  return quotesOf(
    pack(matches, {
      exchangeOf: ({ source, message }) =>
        (source < ids.length ? sources.get(ids[source] ?? '') : conversation)?.exchange(message),
      render: (chosen) => quotesText(conversation, quotesOf(chosen), sources),
      roomBytes,
    }),
  );
}

function* indexBeforeCut(conversation: Conversation): Steps<ConversationIndex> {
  const trimmed = conversation.exchanges.slice(0, conversation.cutOf(conversation.trim));
  const revisions = trimmed.map(({ id, revision }) => `${id} ${revision}`).join();
  const known = ownIndexes.get(conversation);
  if (known?.revisions === revisions) return known.index;
  const index = yield* buildIndex(trimmed);
  ownIndexes.set(conversation, { revisions, index });
  return index;
}
