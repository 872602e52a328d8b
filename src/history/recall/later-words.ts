/** Finds what the user said later on the subject of the best passages, so that no decision comes without its reversal. */
import { hasCue, Cue } from '../../core/words/cues';
import { Voice } from '../items';
import { prefixesOf, rank, type RankedPassage, type SearchedIndex } from './rank';

const MOST_FOLLOWED = 3;
const MOST_READ = 6;
/** Besides the passage's own conversation, the newest are searched. */
const MOST_SEARCHED = 100;
/** Less than for a good match, since a cue word must be there too. */
const LEAST_EVIDENCE = 0.5;
const CHANGE = Cue.correction | Cue.decision;

/** The ranking, with such passages put right after those that they follow. */
export async function withLaterWords(
  ranked: RankedPassage[],
  sources: readonly SearchedIndex[],
  textOf: (passage: RankedPassage) => Promise<string>,
): Promise<RankedPassage[]> {
  const followed = ranked
    .filter(({ voice }) => voice === Voice.user || voice === Voice.reply)
    .slice(0, MOST_FOLLOWED);
  const newest = sources
    .toSorted((one, other) => other.index.outline.activeAt - one.index.outline.activeAt)
    .slice(0, MOST_SEARCHED)
    .map(({ name }) => name);
  const result = [...ranked];
  for (const passage of followed) {
    const text = await textOf(passage);
    if (!hasCue(text, CHANGE | Cue.rule)) continue;
    const prefixes = prefixesOf([text]);
    const later = sources
      .filter(
        ({ name, index }) =>
          name === passage.conversation || (index.outline.activeAt > passage.at && newest.includes(name)),
      )
      .map((source): SearchedIndex => ({
        ...source,
        index: source.withWords?.(prefixes) ?? source.index,
        isSearched: (item, voice) =>
          voice === Voice.user &&
          (source.index.times[item] ?? 0) > passage.at &&
          source.isSearched(item, voice),
      }));
    const changes: RankedPassage[] = [];
    for (const candidate of rank(later, [text])
      .filter(({ evidence }) => evidence >= LEAST_EVIDENCE)
      .slice(0, MOST_READ))
      if (hasCue(await textOf(candidate), CHANGE)) changes.push(candidate);
    const [last] = changes.toSorted((one, other) => other.at - one.at);
    // They are wanted whenever the passage is.
    const { coverage, evidence } = passage;
    const added = [...new Set([last ?? [], changes[0] ?? []].flat())].map((each) => ({
      ...each,
      coverage,
      evidence,
    }));
    result.splice(result.indexOf(passage) + 1, 0, ...added);
  }
  return result;
}
