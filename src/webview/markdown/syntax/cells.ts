/** Table cells as models write them. GitHub's rules drop the cells that a bare `|` pushes past the last column. */
import type { MarkdownIt, StateBlock } from 'markdown-it';

/** Stands in for a bar that parts no cells. The parser has replaced every NUL of the text itself. */
const KEPT_BAR = '\0';
const DIVIDER = /^[|:-][\s|:-]+$/;
const INNER_BAR = /(?<!^|\\)\|(?!$)/g;
const CODE_OR_MATHS = /(`+)[^`]+\1|\$(?![\s\d.,]+\|)[^$]*[^\s$]\$(?!\d)|\\\(.+?\\\)/g;
/** A cell that holds nothing else is about the tag. */
const CODE_OR_BREAK = /(`+)[^`]+\1|^<br\s*\/?>$|(<br\s*\/?>)/gi;

/** Call before any other rule is added, while the first is still the one for tables. */
export function keepCellsWhole({ block }: MarkdownIt): void {
  const [takeTable] = block.ruler.getRules('');
  const takeWholeCells = (state: StateBlock, first: number, limit: number, isSilent: boolean): boolean => {
    const { src, tokens } = state;
    const divider = first + 1 < limit ? src.slice(startOf(state, first + 1), state.eMarks[first + 1]) : '';
    if (!takeTable || !DIVIDER.test(divider)) return false;

    const columns = divider.match(/-+/g)?.length ?? 0;
    let [masked, done] = ['', 0];
    for (let line = first; line < limit && !state.isEmpty(line); line++) {
      const start = startOf(state, line);
      const row = src.slice(start, state.eMarks[line]).trimEnd();
      masked += src.slice(done, start) + withBarsKept(row, columns, line === first);
      done = start + row.length;
    }
    const firstToken = tokens.length;
    state.src = masked + src.slice(done);
    const isTable = takeTable(state, first, limit, isSilent);
    state.src = src;
    for (const token of tokens.slice(firstToken))
      token.content &&= token.content
        .replaceAll(KEPT_BAR, '|')
        .replace(CODE_OR_BREAK, (written, _, lineBreak?: string) => (lineBreak ? '\n' : written));
    return isTable;
  };
  block.ruler.at('table', takeWholeCells, { alt: ['paragraph', 'reference'] });
}

function startOf({ bMarks, tShift }: StateBlock, line: number): number {
  return (bMarks[line] ?? 0) + (tShift[line] ?? 0);
}

/** Keeps the row's length. Any cells that are still too many join the last, but such a head makes no table. */
function withBarsKept(row: string, columns: number, isHead: boolean): string {
  if ((row.match(INNER_BAR)?.length ?? 0) < columns) return row;
  const kept = row.replace(CODE_OR_MATHS, (span) => span.replace(/(?<!\\)\|/g, KEPT_BAR));
  let bars = 0;
  return isHead ? kept : kept.replace(INNER_BAR, (bar) => (++bars < columns ? bar : KEPT_BAR));
}
