/** What Move to new conversation takes along. The copies keep their ids, so that Delete can find them. */
import type { Conversation } from '../conversation/conversation';
import type { Entry, Quote } from '../conversation/entries';
import { withoutSpentFragments } from '../conversation/erase';
import { type Exchange, isInContext } from '../conversation/exchange';
import { quoteFrom } from '../recall/sources';

/** The `@chat` and `@history` that came after the first `count` exchanges. They belong to the messages that follow. */
export function attachedAfter({ timeline, reach }: Conversation, count: number): Entry[] {
  const later = timeline.slice(
    timeline.findIndex((item) => item.type === 'exchange' && item.turn === count) + 1,
  );
  return [...reach.attached.values()].filter((entry) => later.includes(entry));
}

/** The entries of `first`, and of any exchange that was queued behind it. `from` is the conversation's id. */
export function movedEntries(conversation: Conversation, first: Exchange, from: string): Entry[] {
  const ids = new Set(
    conversation.exchanges
      .slice(first.turn - 1)
      .filter(isInContext)
      .map(({ id }) => id),
  );
  const fromOld = (quote: Quote): Quote =>
    ids.has(quote.message) || quote.conversation ? quote : quoteFrom(from, conversation, quote);
  const own = conversation.entries.filter((entry) => ids.has('message' in entry ? entry.message : entry.id));
  return withoutSpentFragments(own).map((entry) => {
    switch (entry.type) {
      // No request of the new conversation has left, or been billed.
      case 'reply':
        return { ...entry, prefix: '', bytes: 0 };
      case 'reply-end': {
        const unbilled = { ...entry };
        delete unbilled.usage;
        return unbilled;
      }
      case 'tool-results':
        return {
          ...entry,
          results: entry.results.map((each) =>
            each.quotes ? { ...each, quotes: each.quotes.map(fromOld) } : each,
          ),
        };
      default:
        return 'quotes' in entry ? { ...entry, quotes: entry.quotes.map(fromOld) } : entry;
    }
  });
}
