/** Lets a table be parsed a few rows at a time: its head is put before the new rows, and their tokens join the old. */
import type { Token } from 'markdown-it';

/** The last row may be half written and turn into something else. The one before keeps the body from being empty. */
const OPEN_ROWS = 2;

/** The part of a table that more text cannot change. */
export interface TableSoFar {
  /** Offsets into the text. */
  start: number;
  end: number;
  /** The first two lines. */
  head: string;
  tokens: Token[];
}

/**
 * `tokens` are one block's, parsed after the head of `earlier` if that is given, and `lineStarts` places their lines.
 * Undefined unless they are a table with new rows to keep.
 */
export function tableSoFar(
  text: string,
  tokens: Token[],
  lineStarts: number[],
  earlier?: TableSoFar,
): TableSoFar | undefined {
  const [opening] = tokens;
  if (opening?.type !== 'table_open' || !opening.map) return undefined;
  const [headLine, endLine] = opening.map;
  const [firstRow, firstOpenRow] = [headLine + 2, endLine - OPEN_ROWS];
  const [start, end] = [lineStarts[headLine], lineStarts[firstOpenRow]];
  if (firstOpenRow <= firstRow || start === undefined || end === undefined) return undefined;

  const cut = tokens.findLastIndex(({ type, map }) => type === 'tr_open' && map?.[0] === firstOpenRow);
  const kept = tokens.slice(0, cut);
  return earlier
    ? { ...earlier, end, tokens: continueTable(earlier, kept) }
    : { start, end, head: text.slice(start, lineStarts[firstRow]), tokens: kept };
}

/** `tokens` were parsed after the table's head. */
export function continueTable(table: TableSoFar, tokens: Token[]): Token[] {
  return table.tokens.concat(tokens.slice(tokens.findIndex(({ type }) => type === 'tbody_open') + 1));
}
