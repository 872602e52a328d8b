/**
 * A reply's Markdown, kept as Markdown but made to end where the reply ends: open fences are closed, and
 * HTML and images become text. This is no full parser. When it cannot be sure how a viewer would read a
 * fence, it shows the whole reply literally.
 */
import { readFenceLine } from '../../fence-line';
import { fenced } from './literal';

const LIST_ITEM = /^[ \t>]*(?:[-+*]|\d{1,9}[.)])(?:[ \t]|$)/;
const INDENTED = /^(?: {4}| {0,3}\t)/;
const TABLE_RULE = /-[ :]?\||\|[ :]?-/;
/** A link's target takes in backticks, on its own line or the next. */
const OPEN_LINK = /\][(:][^)`]{0,300}(?:`|$)/;
/** An escape, a link in angle brackets, or the start of a tag or an image. */
const INLINE_MARK = /\\[^]|<https?:\/\/[^\s<>`|\\]*>|<(?=[a-z/!?])|!(?=\[)/gi;

export function containedMarkdown(text: string): string {
  const lines = text.split(/\r\n|[\r\n]/);
  const hasTable = TABLE_RULE.test(text);
  const output: string[] = [];
  let inParagraph = false;
  // The text before this one may have ended in a list.
  let mayBeInList = true;
  let spansAreSure = true;
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (/^[ \t]*$/.test(line)) {
      output.push(line);
      inParagraph = false;
      spansAreSure = true;
      continue;
    }
    if (!inParagraph && !mayBeInList && INDENTED.test(line)) {
      output.push(line);
      continue;
    }
    if (LIST_ITEM.test(line)) mayBeInList = true;
    else if (!inParagraph && !/^[ \t]/.test(line)) mayBeInList = false;
    const { lead: prefix = '', marks: fence } = readFenceLine(line) ?? {};
    if (fence) {
      const mayHeadTable = line.includes('|');
      const block = mayHeadTable ? undefined : codeBlock(lines, index, prefix, fence);
      if (!block) return fenced(text, 'text');
      // After a paragraph, such a fence might be read as more of that paragraph.
      if (inParagraph && !/^ {0,3}$/.test(prefix)) output.push('');
      output.push(block.join('\n'));
      index += block.length - 1;
      inParagraph = false;
      spansAreSure = true;
    } else {
      const spans = codeSpans(line);
      const isSplitByTable = hasTable && spans?.some((span) => /(?<!\\)\|/.test(line.slice(...span)));
      spansAreSure &&= spans !== undefined && !isSplitByTable && !OPEN_LINK.test(line);
      output.push(escapeOutside(line, spansAreSure && spans ? spans : []));
      inParagraph = true;
    }
  }
  return output.join('\n');
}

/** The lines of the block that opens at `start`, closed if it was not. Undefined if its end is in doubt. */
function codeBlock(lines: string[], start: number, prefix: string, fence: string): string[] | undefined {
  const margin = prefix.replace(/[^\t>]/g, ' ');
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (!line.startsWith(margin)) {
      if (line.trimEnd() === margin.trimEnd() && /^[ \t>]*$/.test(line)) continue;
      return undefined;
    }
    const [, indent = '', run = ''] = /^([ \t]*)(`+|~+)[ \t]*$/.exec(line.slice(margin.length)) ?? [];
    if (!run.startsWith(fence)) continue;
    if (indent === '' || (margin === '' && !INDENTED.test(indent))) return lines.slice(start, index + 1);
    if (margin !== '') return undefined;
  }
  return [...lines.slice(start), margin + fence];
}

type CodeSpan = [start: number, end: number];

/** Undefined if a run of backticks has no partner on this line, and so may find one on the next. */
function codeSpans(line: string): CodeSpan[] | undefined {
  const spans: CodeSpan[] = [];
  let opening: { start: number; length: number } | undefined;
  for (const { 0: run, index } of line.matchAll(/`+/g)) {
    if (!opening) {
      if (line[index - 1] === '\\') return undefined;
      opening = { start: index, length: run.length };
    } else if (run.length === opening.length) {
      spans.push([opening.start, index + run.length]);
      opening = undefined;
    }
  }
  return opening ? undefined : spans;
}

function escapeOutside(line: string, spans: CodeSpan[]): string {
  let escaped = '';
  let copied = 0;
  for (const [start, end] of spans) {
    escaped += escapeTags(line.slice(copied, start)) + line.slice(start, end);
    copied = end;
  }
  return escaped + escapeTags(line.slice(copied));
}

function escapeTags(prose: string): string {
  return prose.replace(INLINE_MARK, (mark) => (mark === '<' || mark === '!' ? `\\${mark}` : mark));
}
