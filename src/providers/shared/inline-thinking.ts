/** Thinking that a server leaves inside the text, between the marks of the model's template. */
import { openFenceAfter } from '../../core/fence-line';
import { characterBoundary } from '../../core/text';

const MARKS: [open: string, close: string][] = [
  ...['think', 'thinking', 'thought', 'reasoning', 'seed:think'].map((name): [string, string] => [
    `<${name}>`,
    `</${name}>`,
  ]),
  ['[THINK]', '[/THINK]'],
  ['◁think▷', '◁/think▷'],
  ['<|START_THINKING|>', '<|END_THINKING|>'],
  ['<|channel|>analysis<|message|>', '<|channel|>final<|message|>'],
  ['<|channel>thought', '<channel|>'],
];

export interface Split {
  thinking: string;
  text: string;
}

/** Until it `hasEnded`, what may be the start of a mark is held back, so that both parts only ever grow. */
export function splitThinking(whole: string, hasEnded: boolean): Split {
  const start = whole.trimStart();
  const [open, close] = MARKS.find(([mark]) => start.startsWith(mark)) ?? [];
  if (!open || !close) {
    const mayOpen = !hasEnded && MARKS.some(([mark]) => mark.startsWith(start));
    return { thinking: '', text: mayOpen ? '' : whole };
  }
  const end = start.indexOf(close);
  if (end >= 0)
    return { thinking: start.slice(open.length, end), text: start.slice(end + close.length).trimStart() };
  const known = hasEnded ? start.length : characterBoundary(start, Math.max(0, start.length - close.length));
  return { thinking: start.slice(open.length, known), text: '' };
}

/** Some templates write the opening mark into the prompt. A closing mark in code or in a sentence is only spoken of. */
export function splitAtLoneClose(whole: string): Split {
  const [open = '', close = ''] = MARKS.find(([, mark]) => whole.includes(mark)) ?? [];
  const end = whole.indexOf(close);
  const thinking = whole.slice(0, end);
  const isInCode =
    thinking
      .split('\n')
      .reduce<string | undefined>((fence, line) => openFenceAfter(line, fence), undefined) ||
    /^[^`]*`[^`]*(?:`[^`]*`[^`]*)*$/.test(thinking.slice(thinking.lastIndexOf('\n') + 1));
  if (!close || thinking.includes(open) || isInCode || /[ "'“‘(]$/.test(thinking))
    return { thinking: '', text: whole };
  return { thinking, text: whole.slice(end + close.length).trimStart() };
}
