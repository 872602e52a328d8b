/** The `search_workspace` tool: the lines that hold a literal text. */
import { MAX_SEARCH_LINES } from '../../chat/ports/workspace';
import { join } from 'node:path';
import { maskSecrets } from '../../core/secrets/secrets';
import { characterBoundary } from '../../core/text';
import { globMatcher } from './glob';
import { encodingWarning } from '../files/decoding';
import { ResultPage } from './result-page';
import { passOver } from '../refusal';
import { admit, type NamedFile, nameOf, type Scope } from '../files/scope';
import { candidatesIn } from './search-candidates';
import { type TextBlock, textBlocks } from '../files/text-blocks';

const MAX_LINE_LENGTH = 240;
const FILES_AT_ONCE = 8;

export async function search(
  scope: Scope,
  request: { query: string; glob?: string },
  maxBytes: number,
): Promise<string> {
  const query = request.query.normalize();
  const matchesGlob = globMatcher(request.glob);
  const page = new ResultPage(MAX_SEARCH_LINES, maxBytes);
  const searched = new Set<string>();
  for (const folder of scope.folders) {
    const wanted = (path: string): boolean =>
      matchesGlob(nameOf({ folder, path })) || matchesGlob(path.normalize());
    const paths = await candidatesIn(scope, folder, query, wanted);
    for (let start = 0; start < paths.length; start += FILES_AT_ONCE) {
      scope.signal?.throwIfAborted();
      const batch = paths.slice(start, start + FILES_AT_ONCE).map((path) => join(folder.root, path));
      const found = await Promise.all(batch.map((path) => hitsIn(scope, path, query).catch(passOver)));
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
  query: string,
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
    if (!text.normalize().includes(query)) continue;
    // Matching the masked text keeps a secret from being guessed letter by letter.
    for (const [index, content] of maskSecrets(text, leadIn).normalize().split('\n').entries()) {
      const number = line + index;
      if (!content.includes(query) || hits.has(number)) continue;
      hits.set(number, `${file.name}:${number}: ${around(content.trim(), query)}`);
      if (hits.size > MAX_SEARCH_LINES) break;
    }
    if (hits.size > MAX_SEARCH_LINES) break;
  }
  return { file, hits: [...hits.values()] };
}

function around(line: string, query: string): string {
  if (line.length <= MAX_LINE_LENGTH) return line;
  const start = characterBoundary(line, Math.max(0, line.indexOf(query.trim()) - MAX_LINE_LENGTH / 3));
  const end = characterBoundary(line, start + MAX_LINE_LENGTH);
  return `${start > 0 ? '…' : ''}${line.slice(start, end)}${end < line.length ? '…' : ''}`;
}
