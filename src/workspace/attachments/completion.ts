/** What may follow an `@` in the message box, best first. */
import type { Mention } from '../../chat/ports/workspace';

const MAX_MENTIONS = 20;

export const PROBLEMS: Mention = { value: 'problems', detail: 'Errors and warnings' };
export const DIFF: Mention = { value: 'diff', detail: 'Uncommitted changes' };

export const STAGED: Mention = { value: 'staged', detail: 'Staged changes' };
export const TERMINAL: Mention = { value: 'terminal', detail: 'The last command and its output' };

const KEYWORDS = [PROBLEMS, DIFF, STAGED, TERMINAL].map(({ value }) => value);
/** From this tier on, the letters of a match are scattered. */
const SCATTERED = 4;

interface Candidates {
  keywords: Mention[];
  files: IndexedName[];
  /** The names of the open files, the active one first. */
  open: string[];
  symbols: Mention[];
}

export interface IndexedName {
  name: string;
  /** Without case or accents. */
  plain: string;
}

function plainForm(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

/** With the folders that hold them, each ending in a slash. */
export function indexNames(names: string[]): IndexedName[] {
  const folders = new Set<string>();
  for (const name of names)
    for (let end = name.indexOf('/'); end >= 0; end = name.indexOf('/', end + 1))
      folders.add(name.slice(0, end + 1));
  return [...names, ...folders].map((name) => ({ name, plain: plainForm(name) }));
}

export function rankMentions(query: string, { keywords, files, open, symbols }: Candidates): Mention[] {
  const wanted = plainForm(query).replaceAll('\\', '/').replace(/^\.\//, '');
  const ranked = files
    .flatMap(({ name, plain }) => {
      const tier = tierOf(plain, wanted);
      // After a space, the words are more likely the rest of the message.
      if (tier === undefined || (tier >= SCATTERED && wanted.includes(' '))) return [];
      const place = tier < SCATTERED ? open.indexOf(name) : -1;
      const isExact = wanted !== '' && tier === 0;
      return {
        name,
        tier,
        place,
        group: isExact ? 0 : place >= 0 ? 1 : 2,
        order: place >= 0 ? place : open.length,
      };
    })
    .sort(
      (a, b) => a.group - b.group || a.order - b.order || a.tier - b.tier || a.name.length - b.name.length,
    )
    .slice(0, MAX_MENTIONS);
  const mentions = (isWanted: (each: (typeof ranked)[number]) => boolean): Mention[] =>
    ranked.filter(isWanted).map(({ name, place }) => ({
      // A file that is named like a keyword needs a name of its own.
      value: KEYWORDS.includes(name) ? `./${name}` : name,
      detail: name.endsWith('/') ? 'folder' : place === 0 ? 'active' : place > 0 ? 'open' : '',
    }));
  const leads = ({ place }: { place: number }): boolean => wanted === '' && place >= 0;
  const matching = keywords.filter(({ value }) => value.startsWith(wanted));
  const close = [
    ...mentions(leads),
    ...matching,
    ...mentions((each) => !leads(each) && each.tier < SCATTERED),
  ];
  return [
    ...close.slice(0, MAX_MENTIONS - symbols.length),
    ...symbols,
    ...mentions(({ tier }) => tier >= SCATTERED),
  ].slice(0, MAX_MENTIONS);
}

/** Lower is better: a match in the file's own name beats one in its path, and a run beats scattered letters. */
function tierOf(path: string, wanted: string): number | undefined {
  if (!hasInOrder(path, wanted)) return undefined;
  const name = path.slice(path.lastIndexOf('/', path.length - 2) + 1);
  if (wanted === '') return (name === path ? 0 : 2) + (path.endsWith('/') ? 1 : 0);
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
