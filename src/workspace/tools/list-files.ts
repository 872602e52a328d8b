/** The `list_files` tool: the paths that match a glob. */
import { MAX_LISTED_FILES } from '../../chat/ports/workspace';
import { formatCount } from '../../core/text';
import { isExportFile } from '../files/own-exports';
import { admit, listNames, type Scope } from '../files/scope';
import { filterYielding } from '../pacing';
import { passOver } from '../refusal';
import { globMatcher } from './glob';
import { ResultPage } from './result-page';

const FILES_AT_ONCE = 16;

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
  // Only its content tells an export, so only the files that are about to be listed are opened.
  for (let start = 0; start < names.length; start += FILES_AT_ONCE) {
    const batch = names.slice(start, start + FILES_AT_ONCE);
    const areExports = await Promise.all(batch.map((name) => namesAnExport(scope, name)));
    for (const [index, name] of batch.entries()) {
      if (areExports[index] || page.add(name)) continue;
      const more = formatCount(names.length - start - index);
      return page.text(`There are ${more} more. Narrow the list with a glob.`);
    }
  }
  return page.length > 0 ? page.text() : 'No files match.';
}

async function namesAnExport(scope: Scope, name: string): Promise<boolean> {
  const file = await admit(scope, name).catch(passOver);
  return file !== undefined && isExportFile(scope, file);
}
