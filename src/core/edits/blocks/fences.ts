/** The fenced blocks of a reply, also inside lists and quotes. One that was cut off before its end is no block. */
import { readFenceLine } from '../../fence-line';
import { splitLines } from '../lines';

export interface Fence {
  /** What follows the opening fence. */
  info: string;
  code: string;
}

/** A fence that is indented this much further than the opening one is part of the code. */
const NESTED_INDENT = 4;

export function fencesIn(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: { margin: RegExp; closing: RegExp; info: string; lines: string[] } | undefined;
  for (const line of splitLines(text)) {
    if (!open) {
      const { lead = '', marks, info = '' } = readFenceLine(line) ?? {};
      if (!marks) continue;
      const closing = new RegExp(`^ {0,${NESTED_INDENT - 1}}${marks}+\\s*$`);
      open = { margin: marginOf(lead), closing, info, lines: [] };
      continue;
    }
    const content = line.replace(open.margin, '');
    if (open.closing.test(content)) {
      fences.push({ info: open.info, code: open.lines.join('\n') });
      open = undefined;
    } else {
      open.lines.push(content);
    }
  }
  return fences;
}

/** Matches what each line of the block repeats of the lists and quotes around it. */
function marginOf(lead: string): RegExp {
  const parts = lead
    .split('>')
    .map((part) => (part.includes('\t') ? `(?:${part.replace(/\S/g, ' ')})?` : ` {0,${part.length}}`));
  return new RegExp(`^${parts.join('>?')}`);
}
