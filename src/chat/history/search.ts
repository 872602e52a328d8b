/** Searching the history: a scan of the conversations themselves, with no stored index of their text. */
import { Conversation } from '../../core/conversation/conversation';
import { literalPattern, type Match, matchesIn } from '../../core/conversation/find';
import type { Store, Summary } from '../ports/store';

export interface Hit {
  summary: Summary;
  /** Absent when only the title matches. */
  match?: Match;
}

/** Gives the hits in the order of `summaries`, as they are found, until `signal` aborts. */
export async function* searchHistory(
  store: Store,
  summaries: readonly Summary[],
  query: string,
  signal: AbortSignal,
): AsyncGenerator<Hit> {
  const pattern = literalPattern(query);
  for (const summary of summaries) {
    // One that cannot be read can still be found by its title, and says why when it is opened.
    const entries = await store.read(summary.id).catch(() => undefined);
    if (signal.aborted) return;
    const [match] = matchesIn(new Conversation(entries), query);
    if (match || pattern.test(summary.title)) yield { summary, match };
  }
}
