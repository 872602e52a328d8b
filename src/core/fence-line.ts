/** The line that opens or closes a fenced block of Markdown, also inside lists and quotes. */

export interface FenceLine {
  /** The indentation, and the marks of the lists and quotes around it. */
  lead: string;
  marks: string;
  /** What follows the marks. */
  info: string;
}

const FENCE = /^((?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t]){0,200})(`{3,}(?=[^`]*$)|~{3,})([^]*)/;

export function readFenceLine(line: string): FenceLine | undefined {
  const [, lead = '', marks, info = ''] = FENCE.exec(line) ?? [];
  return marks === undefined ? undefined : { lead, marks, info: info.trim() };
}

/** The marks of the block that is open after `line`, given those of the one that was open before it. */
export function openFenceAfter(line: string, open: string | undefined): string | undefined {
  const fence = readFenceLine(line);
  if (!fence || !open) return fence?.marks ?? open;
  return fence.marks.startsWith(open) && fence.info === '' ? undefined : open;
}
