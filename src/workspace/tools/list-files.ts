/** The `list_files` tool: the paths that match a glob. */
import { MAX_LISTED_FILES } from '../../chat/ports/workspace';
import { formatCount } from '../../core/text';
import { listNames, type Scope } from '../files/scope';
import { filterYielding } from '../pacing';
import { globMatcher } from './glob';
import { ResultPage } from './result-page';

export async function listFiles(scope: Scope, pattern: string, maxBytes: number): Promise<string> {
  const matches = globMatcher(pattern);
  const matchesInFolder = (name: string): boolean =>
    scope.folders.some(
      ({ prefix }) => prefix && name.startsWith(prefix) && matches(name.slice(prefix.length)),
    );
  const names = await filterYielding(
    await listNames(scope),
    (name) => matches(name) || matchesInFolder(name),
    scope.signal,
  );
  const page = new ResultPage(MAX_LISTED_FILES, maxBytes);
  // When not all fit, the files nearest the top say the most about a project.
  const depths = new Map(names.map((name) => [name, name.split('/').length]));
  if (names.length > MAX_LISTED_FILES) names.sort((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
  const firstUnlisted = names.findIndex((name) => !page.add(name));
  if (firstUnlisted >= 0)
    return page.text(
      `There are ${formatCount(names.length - firstUnlisted)} more. Narrow the list with a glob.`,
    );
  return page.length > 0 ? page.text() : 'No files match.';
}
