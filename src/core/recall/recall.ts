/** A look-up: searching what lies behind the cut and in other conversations, and choosing what to quote. */
import type { Conversation } from '../conversation/conversation';
import type { Quote } from '../conversation/entries';
import { type Exchange, isInContext, partsOf } from '../conversation/exchange';
import type { Source } from '../conversation/reach';
import { buildIndex, type ConversationIndex } from './indexing';
import { entryIdOf } from './opening';
import { pack, type SourcedQuote } from './pack';
import { splitPhrasings } from './query';
import { type Match, rank } from './rank';
import { quotesText } from './render';
import { quoteFrom } from './sources';
import type { Steps } from './steps';
import { hashOf } from './tokens';

/** Another conversation, as it is searched. */
export interface Searchable {
  index: ConversationIndex;
  /** What is left out or erased there. A fork may hold a copy, which must not bring it back. */
  hidden: readonly string[];
}

const ownIndexes = new WeakMap<Conversation, { revisions: string[]; index: ConversationIndex }>();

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
  const cut = conversation.cutOf(conversation.trim);
  return matches.flatMap((match) => {
    if (match.source === others.length) return match;
    const copy = conversation.exchange(match.message);
    if (!copy) return hidden.has(entryIdOf(match.message)) ? [] : match;
    // A fork has its own copy. Of the two only the better was ranked, and that may be the original.
    const isTrimmed = copy.turn <= cut && isInContext(copy);
    return isTrimmed && holdsPassage(copy, match) ? { ...match, source: others.length, turn: copy.turn } : [];
  });
}

/** Try again may have changed a reply on either side of a fork. */
function holdsPassage(exchange: Exchange, { part, start, end, fingerprint }: Match): boolean {
  const { name = '', text = '' } = partsOf(exchange)[part] ?? {};
  return part === 0 || fingerprint === hashOf(text.slice(start, end), hashOf(name));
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
    chosen.map(({ source, quote }) => {
      const id = ids[source];
      return id === undefined ? quote : quoteFrom(id, sources.get(id), quote);
    });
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
  const trimmed = conversation.exchanges.slice(0, conversation.cutOf(conversation.trim)).filter(isInContext);
  const revisions = trimmed.map(({ id, revision }) => `${id} ${revision}`);
  const known = ownIndexes.get(conversation);
  const firstChange = revisions.findIndex((revision, place) => revision !== known?.revisions[place]);
  if (firstChange < 0 && known?.revisions.length === revisions.length) return known.index;
  const unchanged = firstChange < 0 ? revisions.length : firstChange;
  const index = yield* buildIndex(trimmed, known && { index: known.index, unchanged });
  ownIndexes.set(conversation, { revisions, index });
  return index;
}
