/** The user's search of the history, for Browse History and Show History. */
import type { IndexingProgress } from '../../../history/index/indexes';
import type { Hit } from '../../../history/search/find';
import type { Store, Summary } from '../../ports/store';

export type ListedHit = Omit<Hit, 'name'> & { summary: Summary };

const FILTER = /(?<=^|\s)(?:is:starred|from:(\S+))(?=\s|$)/gi;

/** Applies the query's `is:starred` and `from:tool`, and gives the words that are left to search for. */
export function applyFilters(
  query: string,
  summaries: readonly Summary[],
): { words: string; kept: readonly Summary[] } {
  const squeezed = (name: string): string => name.toLowerCase().replace(/[\s.-]/g, '');
  let kept = summaries;
  for (const [, tool] of query.matchAll(FILTER))
    kept = kept.filter(({ starred, source = 'Cairn' }) =>
      tool ? squeezed(source).includes(squeezed(tool)) : starred,
    );
  return { words: query.replace(FILTER, '').trim(), kept };
}

/** Best first. A conversation that `summaries` lacks is passed over, and only the first `shown` have an excerpt. */
export async function searchHistory(
  store: Pick<Store, 'askHistory' | 'reader'>,
  summaries: readonly Summary[],
  input: { query: string; shown: number },
  onReport?: (progress: IndexingProgress) => void,
): Promise<ListedHit[]> {
  const { words, kept } = applyFilters(input.query, summaries);
  if (words === '') return kept.map((summary) => ({ summary }));
  const byName = new Map(kept.map((summary) => [store.reader.keyOf(summary.id), summary]));
  // Or the excerpts would be spent on conversations that a filter hides.
  const among = kept === summaries ? undefined : [...byName.keys()];
  return (await store.askHistory('find', { query: words, shown: input.shown, among }, { onReport })).flatMap(
    ({ name, ...hit }) => {
      const summary = byName.get(name);
      return summary ? { ...hit, summary } : [];
    },
  );
}
