/** What may follow an `@` in the message box, best first. */
import type { Mention } from '../../chat/ports/workspace';

const MAX_MENTIONS = 20;

export const PROBLEMS: Mention = { value: 'problems', detail: 'Errors and warnings' };
export const DIFF: Mention = { value: 'diff', detail: 'Uncommitted changes' };

export interface IndexedName {
  name: string;
  /** Without case or accents. */
  plain: string;
}

function plainForm(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

export function indexNames(names: string[]): IndexedName[] {
  return names.map((name) => ({ name, plain: plainForm(name) }));
}

export function rankMentions(query: string, keywords: Mention[], files: IndexedName[]): Mention[] {
  const wanted = plainForm(query).replaceAll('\\', '/').replace(/^\.\//, '');
  const ranked = files
    .flatMap(({ name, plain }) => {
      const tier = tierOf(plain, wanted);
      return tier === undefined ? [] : { name, tier };
    })
    .sort((one, other) => one.tier - other.tier || one.name.length - other.name.length)
    .slice(0, MAX_MENTIONS)
    .map(({ name }) => ({
      // A file that is named like a keyword needs a name of its own.
      value: name === PROBLEMS.value || name === DIFF.value ? `./${name}` : name,
      detail: '',
    }));
  return [...keywords.filter(({ value }) => value.startsWith(wanted)), ...ranked].slice(0, MAX_MENTIONS);
}

/** Lower is better: a match in the file's own name beats one in its path, and a run beats scattered letters. */
function tierOf(path: string, wanted: string): number | undefined {
  if (!hasInOrder(path, wanted)) return undefined;
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (wanted === '') return name === path ? 0 : 1;
  if (path === wanted || name === wanted || name.startsWith(`${wanted}.`)) return 0;
  if (name.startsWith(wanted) || path.startsWith(wanted)) return 1;
  if (name.includes(wanted)) return 2;
  if (path.includes(wanted)) return 3;
  return hasInOrder(name, wanted) ? 4 : 5;
}

function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}
