/** Secrets in tables, where only a column's heading tells what a value is: CSV, TSV, Markdown and printed rows. */
import { isPlaceholder, looksRandom } from './placeholders';
import { isUnlikeAWord, password } from './values';

interface Cell {
  text: string;
  start: number;
}

interface Table {
  header: string;
  separator: Separator;
  /** For each column, the kind of secret that it holds. */
  kinds: (string | undefined)[];
  hasRows: boolean;
  /** Lines since the last row that were neither blank nor rows. */
  strays: number;
  /** The previous line was a row, so that this one may have more or fewer cells. */
  followsRow: boolean;
}

const PASSWORD = 'a password';
const MAX_HEADER_LENGTH = 4000;
const MAX_STRAYS = 20;

/** A cell, quoted or bare, and the separator after it. Only a quoted cell can hold a line end. */
function cellPattern(bare: string, separator: string): RegExp {
  return new RegExp(
    String.raw`(?: ?"((?:[^"]|""){0,4000})"|(${bare}))(?:(${separator})|\r?(?=\n|$)|\r)`,
    'y',
  );
}

const CELLS = {
  '\t': cellPattern('[^\\t\\r\\n]*', '\\t'),
  '|': cellPattern('[^|\\r\\n]*', '\\|'),
  ',': cellPattern('[^,\\r\\n]*', ','),
  ';': cellPattern('[^;\\r\\n]*', ';'),
  '  ': cellPattern('(?:[^ \\r\\n]| (?! )){0,4000}', ' {2,}'),
};
type Separator = keyof typeof CELLS;
const SEPARATORS = Object.keys(CELLS) as Separator[];

const MAY_BE_HEADER = /pass|pwd|secret|token|key/i;
const HEADING = /^[\p{L}\d_ .#/?:%-]{0,60}(?:\([\w ]{1,20}\))?$/u;
const PASSWORD_HEADING = /(?:pass(?:word|wd|phrase|code)|(?:^|[ _])pwd)s?(?:[ _]?\d)?$/i;
const KEY_HEADING =
  /(?:secret|token|(?:api|access|secret|private|license|auth|app)[ _-]?key)s?(?:[ _]?(?:\d|value))?$/i;
const SHORT_HEADINGS = new Map([
  ['pass', 'password'],
  ['key', 'api key'],
]);
const RULE_OR_FENCE = /^[\s|:+=-]*$|^```/;

/** The secrets in a text's tables, and the header of the table in which the text ends. */
export function readTables(text: string): {
  secrets: { kind: string; start: number; end: number }[];
  openHeader?: string;
} {
  const secrets = [];
  let table: Table | undefined;
  for (let start = 0; start < text.length;) {
    let end = endOfLine(text, start);
    const line = text.slice(start, end);
    const opened = tableHeadedBy(line, table);
    if (opened && !isAmidRows(text, start, opened)) table = opened;
    else if (table && RULE_OR_FENCE.test(line)) {
      const isEnd = line.startsWith('`') || (table.separator === '|' && line.trim() === '');
      table = isEnd ? undefined : { ...table, followsRow: false };
    } else if (table) {
      const row = readRow(text, start, table.separator);
      table.followsRow = isRowOf(table, row.cells, line);
      table.strays = table.followsRow ? 0 : table.strays + 1;
      if (table.followsRow) {
        table.hasRows = true;
        end = row.end;
        for (const [column, cell] of row.cells.entries()) {
          const kind = table.kinds[column];
          if (kind && isSecret(kind, cell.text, table.separator))
            secrets.push({ kind, start: cell.start, end: cell.start + cell.text.length });
        }
      } else if (!table.hasRows || table.strays > MAX_STRAYS) table = undefined;
    }
    start = end + 1;
  }
  return { secrets, openHeader: table?.header };
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf('\n', from);
  return end < 0 ? text.length : end;
}

function tableHeadedBy(line: string, open: Table | undefined): Table | undefined {
  if (line.length > MAX_HEADER_LENGTH || !MAY_BE_HEADER.test(line)) return undefined;
  for (const separator of SEPARATORS.filter((each) => line.includes(each))) {
    // Code lists names too, but indents them, or goes on after the last.
    const isCode =
      /^\s{2}|^\t|^(?:\/\/|# |#define )/.test(line) || (/[,;]$/.test(line.trimEnd()) && /, /.test(line));
    if (separator !== '|' && isCode) continue;
    const cells = readRow(line.replace(/^[\uFEFF+]/, ' '), 0, separator).cells;
    const headings = cells.map(({ text }) => text.replace(/^[*"]+|[*"]{1,3}$/g, ''));
    if (headings.filter(Boolean).length < 2 || !headings.every((each) => HEADING.test(each))) continue;
    // Alone, these two head the results of tests and the entries of maps.
    const hasAccounts = /user|login|mail|account|service/i.test(line);
    const kinds = headings.map((each) =>
      kindUnder(hasAccounts ? (SHORT_HEADINGS.get(each.toLowerCase()) ?? each) : each),
    );
    // A row may hold a value such as "my_secret", which is no heading.
    const isRow = open?.followsRow && open.separator === separator && open.kinds.length === kinds.length;
    if (!isRow && kinds.some(Boolean))
      return { header: line, separator, kinds, hasRows: false, strays: 0, followsRow: true };
  }
  return undefined;
}

/** A row of some other table may look like a header, but the lines above it have as many cells. */
function isAmidRows(text: string, start: number, { separator, kinds }: Table): boolean {
  const above = text
    .slice(Math.max(start - MAX_HEADER_LENGTH / 8, 0), start)
    .split('\n')
    .slice(-4, -1);
  return above.length === 3 && above.every((line) => line.split(separator).length === kinds.length);
}

function kindUnder(heading: string): string | undefined {
  const name = heading.replace(/ ?\(.*/, '');
  if (name.split(' ').length > 3 || /^(?:has|is|needs?|require|reset|change)/i.test(name)) return undefined;
  if (PASSWORD_HEADING.test(name)) return PASSWORD;
  return KEY_HEADING.test(name) ? 'a key or token' : undefined;
}

function readRow(text: string, start: number, separator: Separator): { cells: Cell[]; end: number } {
  const pattern = CELLS[separator];
  const cells: Cell[] = [];
  let at = start;
  for (let goesOn = true; goesOn;) {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) break;
    const [whole, quoted, bare = '', following] = match;
    const content = quoted ?? bare.trim().replace(/^([`'])(.+)\1$/, '$2');
    cells.push({ text: content, start: at + whole.indexOf(content, quoted ? whole.indexOf('"') + 1 : 0) });
    at += whole.length;
    goesOn = following !== undefined;
  }
  return { cells, end: endOfLine(text, at) };
}

function isRowOf(
  { kinds, separator, header, hasRows, followsRow }: Table,
  cells: Cell[],
  line: string,
): boolean {
  if (followsRow && hasRows) return cells.length > 1;
  // A sentence has a space after its comma.
  const isProse = separator === ',' && !followsRow && !header.includes(', ') && !/,(?! )/.test(line);
  const isShortened =
    followsRow && cells.length < kinds.length && cells.length > Math.max(1, kinds.findIndex(Boolean));
  return !isProse && (cells.length === kinds.length || isShortened);
}

function isSecret(kind: string, value: string, separator: Separator): boolean {
  if (kind !== PASSWORD) return /^\S{12,}$/.test(value) && looksRandom(value) && !isPlaceholder(value);
  // The tables of manuals describe a password more often than they give one.
  const isForReading = separator === '|' || separator === '  ';
  if (isForReading && !isUnlikeAWord(value) && !/^[a-z]{6,}$/.test(value)) return false;
  return password(value) !== undefined;
}
