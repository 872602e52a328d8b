/** The `search_workspace` tool: the lines that hold a text or match a pattern. */
import { MAX_SEARCH_LINES, type SearchRequest } from '../../chat/ports/workspace';
import { join } from 'node:path';
import { maskSecrets } from '../../core/secrets/secrets';
import { characterBoundary } from '../../core/text';
import { globMatcher } from './glob';
import { encodingWarning } from '../files/decoding';
import { ResultPage } from './result-page';
import { type LineFinder, literalFinder, patternFinder, SlowPattern } from './line-finder';
import { passOver, Refusal } from '../refusal';
import { admit, type NamedFile, nameOf, type Scope } from '../files/scope';
import { candidatesIn } from './search-candidates';
import { type TextBlock, textBlocks } from '../files/text-blocks';

const MAX_LINE_LENGTH = 240;
const FILES_AT_ONCE = 8;

export async function search(scope: Scope, given: SearchRequest, maxBytes: number): Promise<string> {
  const request = { ...given, query: given.query.normalize() };
  const finder = request.regex ? patternFinder(request.query) : literalFinder(request.query);
  try {
    return await searchFolders(scope, request, finder, maxBytes);
  } catch (error) {
    throw error instanceof SlowPattern
      ? new Refusal('That regular expression takes too long. Make it simpler.')
      : error;
  } finally {
    finder.close();
  }
}

async function searchFolders(
  scope: Scope,
  request: SearchRequest,
  finder: LineFinder,
  maxBytes: number,
): Promise<string> {
  const matchesGlob = globMatcher(request.glob);
  const page = new ResultPage(MAX_SEARCH_LINES, maxBytes);
  const searched = new Set<string>();
  for (const folder of scope.folders) {
    const wanted = (path: string): boolean =>
      matchesGlob(nameOf({ folder, path })) || matchesGlob(path.normalize());
    const paths = await candidatesIn(scope, folder, request, wanted);
    for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
      scope.signal?.throwIfAborted();
      const batch = paths.slice(start, start + FILES_AT_ONCE).map((path) => join(folder.root, path));
      const found = await Promise.all(
        batch.map((path) => hitsIn(scope, path, finder, request.context).catch(passOver)),
      );
      for (const { file, hits } of found.filter((each) => each !== undefined)) {
        if (searched.has(file.realPath)) continue;
        searched.add(file.realPath);
        page.warn(encodingWarning(file, hits.join()));
        if (!hits.every((hit) => page.add(hit))) {
          return page.text(`There are more matches than these ${page.length}. Narrow the query or the glob.`);
        }
      }
    }
  }
  scope.signal?.throwIfAborted();
  if (page.length === 0) page.add('No matches.');
  return page.text();
}

async function hitsIn(
  scope: Scope,
  path: string,
  finder: LineFinder,
  context = 0,
): Promise<{ file: NamedFile; hits: string[] }> {
  const file = await admit(scope, path);
  const hits = new Map<number, string>();
  let unfinished: TextBlock | undefined;
  for await (const block of textBlocks(scope, file)) {
    // The query may lie across two blocks of one very long line.
    const { text, line, leadIn }: TextBlock = unfinished
      ? { ...unfinished, text: unfinished.text + block.text }
      : block;
    unfinished = block.continues ? block : undefined;
    if ((await finder.find(text.normalize())).length === 0) continue;
    // Matching the masked text keeps a secret from being guessed letter by letter.
    const masked = maskSecrets(text, leadIn).normalize().replace(/\n$/, '');
    const [lines, columns] = [masked.split('\n'), new Map(await finder.find(masked))];
    for (const match of columns.keys()) {
      for (let at = Math.max(0, match - context); at <= Math.min(match + context, lines.length - 1); at++) {
        const mark = columns.has(at) ? ':' : '-';
        if (!hits.has(line + at))
          hits.set(
            line + at,
            `${file.name}${mark}${line + at}${mark} ${around(lines[at]?.trimEnd() ?? '', columns.get(at))}`,
          );
      }
      if (hits.size > MAX_SEARCH_LINES) break;
    }
    if (hits.size > MAX_SEARCH_LINES) break;
  }
  return { file, hits: [...hits.values()] };
}

function around(line: string, column = 0): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const start = characterBoundary(line, Math.max(0, column - MAX_LINE_LENGTH / 3));
  const end = characterBoundary(line, start + MAX_LINE_LENGTH);
  return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}
