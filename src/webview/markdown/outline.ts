/**
 * Splits Markdown into its top-level blocks, a step at a time. A step parses only the blocks that more
 * text could still change, and at most a window of text, so its cost does not grow with the reply.
 */
import type { Env, Token } from 'markdown-it';
import { characterBoundary } from '../../core/text';
import { parser } from './parser';
import { continueTable, tableSoFar, type TableSoFar } from './table-rows';

const WINDOW_LENGTH = 24_000;

/** A half-written line can look like a block of its own and then rejoin the one before it. */
const OPEN_BLOCKS = 2;

type References = NonNullable<Env['references']>;

export interface MarkdownBlock {
  /** Offsets into the text. */
  start: number;
  end: number;
  tokens: Token[];
}

interface Outline {
  /** The text of the last step. */
  text: string;
  /** How much of it the blocks cover. */
  covered: number;
  settled: readonly MarkdownBlock[];
  open: readonly MarkdownBlock[];
  /** Where the next step starts to parse. */
  resumeAt: number;
  /** Set when that is inside a table. */
  table?: TableSoFar;
  /** Link definitions met so far. They reach other blocks only in a second reading, as `known`. */
  defined: References;
  known?: References;
}

export function emptyOutline(known?: References): Outline {
  return { text: '', covered: 0, settled: [], open: [], resumeAt: 0, defined: {}, known };
}

/** Takes one step through `text`. More are needed while `covered` falls short of its length. */
export function advance(previous: Outline, text: string): Outline {
  const outline = text.startsWith(previous.text) ? previous : emptyOutline();
  if (outline.covered === text.length) return outline;

  const start = outline.resumeAt;
  const end = Math.min(text.length, characterBoundary(text, start + WINDOW_LENGTH));
  const { blocks, references, table } = parse(text, start, end, outline);
  let step: Step;
  if (table) step = resumeInTable(blocks, table, end);
  else if (blocks.length > OPEN_BLOCKS) step = settleAllButOpen(blocks, end);
  else if (end < text.length) step = passLargeBlock(text, { start, end }, blocks, outline);
  else step = { settled: [], open: blocks, resumeAt: start, table: outline.table, covered: end };

  return {
    ...step,
    text,
    settled: step.settled.length > 0 ? [...outline.settled, ...step.settled] : outline.settled,
    defined: { ...outline.defined, ...references },
    known: outline.known,
  };
}

/** A finished text with link definitions must be read again, for links that come before their definition. */
export function needsSecondReading({ text, covered, defined, known }: Outline): boolean {
  return covered === text.length && !known && Object.keys(defined).length > 0;
}

type Step = Pick<Outline, 'settled' | 'open' | 'resumeAt' | 'table' | 'covered'>;
/** What a parse needs to know of the text before it. */
type Earlier = Pick<Outline, 'known' | 'table'>;
type Span = Pick<MarkdownBlock, 'start' | 'end'>;

function settleAllButOpen(blocks: MarkdownBlock[], end: number): Step {
  const open = blocks.slice(-OPEN_BLOCKS);
  return { settled: blocks.slice(0, -OPEN_BLOCKS), open, resumeAt: open[0]?.start ?? end, covered: end };
}

function resumeInTable(blocks: MarkdownBlock[], table: TableSoFar, end: number): Step {
  return { settled: blocks.slice(0, -1), open: blocks.slice(-1), resumeAt: table.end, table, covered: end };
}

function settleUpTo(blocks: MarkdownBlock[], end: number): Step {
  return { settled: blocks, open: [], resumeAt: end, covered: end };
}

/** The window is full and nothing in it can settle. Code is kept whole; any other block is cut in two. */
function passLargeBlock(
  text: string,
  window: Span,
  [first, second]: MarkdownBlock[],
  earlier: Earlier,
): Step {
  if (!first) return settleUpTo([], lastLineStart(text, window) ?? window.end);
  if (second) return settleUpTo([first], first.end);
  if (first.start > window.start) return settleUpTo([], first.start);

  const [opening] = first.tokens;
  if (opening?.type === 'fence') return takeLongFence(text, first.start, opening);

  const lastItem = first.tokens.findLast(({ type, level }) => type === 'list_item_open' && level === 1);
  const itemStart = lastItem?.map?.[0] ? lineStarts(text, window)[lastItem.map[0]] : undefined;
  const cut = itemStart ?? lastLineStart(text, window) ?? window.end;
  return settleUpTo(parse(text, window.start, cut, earlier).blocks, cut);
}

function takeLongFence(text: string, start: number, fence: Token): Step {
  const closing = new RegExp(
    `[\\r\\n] {0,3}${fence.markup}${fence.markup.charAt(0)}*[ \\t]*(?:[\\r\\n]|$)`,
    'g',
  );
  closing.lastIndex = start;
  const close = closing.exec(text);
  const end = close ? closing.lastIndex : text.length;
  const code = text.slice(start, close ? close.index + 1 : end).replace(/\r\n?/g, '\n');
  fence.content = code.slice(code.indexOf('\n') + 1);

  const blocks = [{ start, end, tokens: [fence] }];
  return end < text.length
    ? settleUpTo(blocks, end)
    : { settled: [], open: blocks, resumeAt: start, covered: end };
}

function parse(
  text: string,
  start: number,
  end: number,
  { known, table }: Earlier,
): { blocks: MarkdownBlock[]; references?: References; table?: TableSoFar } {
  const env: Env = { references: { ...known } };
  const tokens = parser.parse((table?.head ?? '') + text.slice(start, end), env);
  const starts = lineStarts(text, { start, end });
  if (table) starts.unshift(table.start, table.start);
  const blocks: MarkdownBlock[] = [];
  for (const token of tokens) {
    const current = blocks.at(-1);
    if (token.level === 0 && token.nesting >= 0 && token.map) {
      const blockStart = starts[token.map[0]] ?? end;
      if (current) current.end = blockStart;
      blocks.push({ start: blockStart, end, tokens: [token] });
    } else {
      current?.tokens.push(token);
    }
  }

  const [first, last] = [blocks[0], blocks.at(-1)];
  const continued = last === first ? table : undefined;
  const grown = last && tableSoFar(text, last.tokens, starts, continued);
  if (table && first) first.tokens = continueTable(table, first.tokens);
  return { blocks, references: env.references, table: grown };
}

function lineStarts(text: string, { start, end }: Span): number[] {
  const breaks = text.slice(start, end).matchAll(/\r\n?|\n/g);
  return [start, ...Array.from(breaks, (match) => start + match.index + match[0].length)];
}

function lastLineStart(text: string, window: Span): number | undefined {
  return lineStarts(text, window).slice(1).at(-1);
}
