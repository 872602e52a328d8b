/** The user's search of the history, for Browse History and Show History. */
import type { IndexingProgress } from '../../../history/index/indexes';
import type { Hit } from '../../../history/search/find';
import type { Store, Summary } from '../../ports/store';

export type ListedHit = Omit<Hit, 'name'> & { summary: Summary };

/** Best first. A conversation that `summaries` lacks is passed over, and only the first `shown` have an excerpt. */
export async function searchHistory(
  store: Pick<Store, 'askHistory' | 'reader'>,
  summaries: readonly Summary[],
  input: { query: string; shown: number },
  onReport?: (progress: IndexingProgress) => void,
): Promise<ListedHit[]> {
  const byName = new Map(summaries.map((summary) => [store.reader.keyOf(summary.id), summary]));
  return (await store.askHistory('find', input, { onReport })).flatMap(({ name, ...hit }) => {
    const summary = byName.get(name);
    return summary ? { ...hit, summary } : [];
  });
}
