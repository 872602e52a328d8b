/** The globs of the tools. */
import picomatch from 'picomatch';
import { Refusal } from '../refusal';

/** A glob becomes a regular expression, whose time grows with a power of its stars. */
const MOST_STARS_IN_A_NAME = 4;

/**
 * A glob without a slash matches at any depth, one that names a folder matches all that is in it, and one that
 * begins with `!` matches the rest.
 */
export function globMatcher(glob = ''): (name: string) => boolean {
  const trimmed = glob.trim().normalize().replaceAll('\\', '/');
  const isNegated = trimmed.startsWith('!');
  const written = trimmed.slice(isNegated ? 1 : 0);
  const pattern = written.replace(/^(\.?\/)+|^\.$|\/+$/g, '');
  if (!pattern) return () => true;
  if (pattern.split('/').includes('..')) throw new Refusal('A glob cannot reach outside the workspace.');
  if (pattern.split('/').some((name) => (name.match(/\*+/g)?.length ?? 0) > MOST_STARS_IN_A_NAME))
    throw new Refusal(`A glob can have at most ${MOST_STARS_IN_A_NAME} stars in one name.`);
  // Some frameworks put parentheses in names, as in "(auth)".
  const placed = (written.slice(0, -1).includes('/') ? '' : '**/') + pattern.replace(/[()]/g, '\\$&');
  const patterns = /[*?][^/]*$/.test(pattern) ? [placed] : [placed, `${placed}/**`];
  const matches = picomatch(patterns, {
    dot: true,
    noextglob: true,
    nonegate: true,
    posix: true,
    windows: false,
  });
  return (name) => matches(name) !== isNegated;
}
