/** Putting text into Markdown so that it is shown as it is and cannot affect what follows. */

const MARKUP = /[<&*_`[\\|~$\t\r\0]|^[\s>#+=-]|^\d+[.)]|[^\n]\n[^\n]|\n{3}|\n[ >#+=\d-]| {2}|\s$/;

/** A code block whose fence is longer than any run of backticks in it. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Plain prose stays a paragraph. Anything else is fenced, since escaping it would hide it from a search. */
export function literalBlock(text: string): string {
  return MARKUP.test(text) ? fenced(text, 'text') : text;
}

/** For a name or a title inside a line. */
export function literalInline(text: string): string {
  return onOneLine(text).replace(/[\\<&*_`[|~$]|#$/g, '\\$&');
}

export function codeSpan(text: string): string {
  const longest = longestBacktickRun(text);
  const mark = '`'.repeat(longest + 1);
  const padding = longest > 0 ? ' ' : '';
  return `${mark}${padding}${onOneLine(text) || ' '}${padding}${mark}`;
}

/** A section that is closed until the reader opens it. */
export function folded(summary: string, blocks: string[]): string {
  const label = onOneLine(summary).replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return [`<details>\n<summary>${label}</summary>`, ...blocks, '</details>'].join('\n\n');
}

function onOneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

function longestBacktickRun(text: string): number {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
