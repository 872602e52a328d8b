/** The `read_file` tool: one page of numbered, masked lines. */
import { MAX_READ_LINES } from '../../chat/ports/workspace';
import { maskSecrets } from '../../core/secrets/secrets';
import { plural } from '../../core/text';
import { encodingWarning } from '../files/decoding';
import { CUT_MARK, ResultPage } from './result-page';
import { Refusal } from '../refusal';
import { admit, type Scope } from '../files/scope';
import { countLineEnds, textBlocks } from '../files/text-blocks';

export async function readPage(
  scope: Scope,
  path: string,
  { start, end = Infinity }: { start: number; end?: number },
  maxBytes: number,
): Promise<string> {
  if (end < start) throw new Refusal('end_line is before start_line.');
  const file = await admit(scope, path, { orDependency: true });
  const page = new ResultPage(MAX_READ_LINES, maxBytes);
  if (scope.pending.has(file.realPath))
    page.warn('This is with your pending changes, which the user has not applied.');
  let lastLine = 0;
  for await (const block of textBlocks(scope, file)) {
    lastLine = block.line + countLineEnds(block.text) - (block.text.endsWith('\n') ? 1 : 0);
    const next = start + page.length;
    if (lastLine < next) continue;
    page.warn(encodingWarning(file, block.text));
    const lines = (maskSecrets(block.text, block.leadIn) + (block.continues ? CUT_MARK : '')).split('\n');
    for (let line = next; line <= lastLine; line++) {
      if (line > end) return page.text();
      if (!page.add(`${line}\t${lines[line - block.line] ?? ''}`)) {
        return page.text(`There is more. Call read_file with start_line ${line} for the next lines.`);
      }
    }
  }
  if (page.length > 0) return page.text();
  if (lastLine === 0) return `${file.name} is empty.`;
  throw new Refusal(`start_line ${start} is past the end: ${file.name} has ${plural(lastLine, 'line')}.`);
}
