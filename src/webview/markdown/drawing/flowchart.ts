/**
 * Rewrites a flowchart in the part of Mermaid that the library reads rightly. On its own it misreads `A-->B`,
 * semicolons, long arrows, names outside ASCII, brackets in labels and labels given after a node's first use.
 */

const NAME = /[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*/uy;
const SHAPES = [
  '((( )))',
  '([ ])',
  '(( ))',
  '[[ ]]',
  '[( )]',
  '[/ \\]',
  '[\\ /]',
  '[/ /]',
  '[\\ \\]',
  '{{ }}',
  '[ ]',
  '( )',
  '{ }',
  '> ]',
];
/** The library has no parallelogram. */
const STAND_INS: Record<string, string> = { '[/ /]': '[ ]', '[\\ \\]': '[ ]' };
const ARROW = /(<?)(-{2,}>|-{3,}|={2,}>|={3,}|-\.+->?)(?:\s*\|("[^"]*"|[^|]*)\|)?/y;
const ARROW_AROUND_TEXT =
  /(<?)(?:--|==|-\.)(?![ox][\s|A-Z])\s*("[^"]*"|[^"]+?)\s*(-{2,}>|-{3,}|={2,}>|={3,}|\.+->?)/y;

/** Marks that the library would read in a label travel through the library as private characters, this far from their own. */
const HIDDEN_OFFSET = 0xf700;

interface Chart {
  /** The name that each node or group has in the result. */
  ids: Map<string, string>;
  /** Each node's brackets and label, by that name. */
  shapes: Map<string, string>;
}

/** Returns the header and one statement for each arrow, group and lone node. Throws for what it cannot read. */
export function simplifyFlowchart(lines: string[], mostStatements: number): string[] {
  const [header = '', ...statements] = lines
    .flatMap((line) => line.match(/(?:"[^"]*"|\[[^\]"]*\]|\([^)"]*\)|\{[^}"]*\}|\|[^|]*\||[^;])+/g) ?? [])
    .map((statement) => statement.trim())
    .filter((statement) => statement !== '' && !/^(?:%%|(?:class|classDef|style) )/.test(statement));
  const chart: Chart = { ids: new Map(), shapes: new Map() };
  const groups = new Set<string>();
  const result: string[] = [];

  for (const statement of statements) {
    const [, name, title = name] = /^subgraph\s+(.+?)(?:\s*\[(.+)\])?$/.exec(statement) ?? [];
    if (name && title) {
      groups.add(idOf(name, chart));
      result.push(`subgraph ${idOf(name, chart)} [${hideMarks(title)}]`);
    } else if (/^(?:end|direction \w\w)$/.test(statement)) result.push(statement);
    else result.push(...readChain(statement, chart));
    if (result.length > mostStatements) break;
  }
  for (const group of groups) chart.shapes.delete(group);
  return [`graph ${/\b(?:TB|BT|LR|RL)\b/.exec(header)?.[0] ?? 'TD'}`, ...withShapes(result, chart)];
}

export function restoreMarks(svg: string): string {
  return svg.replace(/[\uf728-\uf72a\uf72f\uf75b-\uf75d\uf77b-\uf77d]/g, (hidden) =>
    String.fromCharCode(hidden.charCodeAt(0) - HIDDEN_OFFSET),
  );
}

function hideMarks(label: string): string {
  // Only a label between backticks is Markdown.
  const marks = label.startsWith('"`') ? /[()[\]{}|]/g : /[()[\]{}|*]|^\/|\/$/g;
  return label
    .trim()
    .replace(/^"`?(.*?)`?"$/, '$1')
    .replace(marks, (mark) => String.fromCharCode(mark.charCodeAt(0) + HIDDEN_OFFSET));
}

function idOf(name: string, { ids, shapes }: Chart): string {
  const id = ids.get(name) ?? `n${ids.size}`;
  ids.set(name, id);
  if (!shapes.has(id)) shapes.set(id, `[${name}]`);
  return id;
}

/** Reads `A & B --> C --> D` into one statement for each arrow. */
function readChain(statement: string, chart: Chart): string[] {
  let rest = statement;
  const fail = (): never => {
    throw new Error(`cannot read "${statement.slice(0, 60)}".`);
  };
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = 0;
    const match = pattern.exec(rest);
    if (match) rest = rest.slice(match[0].length).trimStart();
    return match;
  };

  const takeShape = (id: string): void => {
    for (const shape of SHAPES) {
      const [open = '', close = ''] = shape.split(' ');
      if (!rest.startsWith(open)) continue;
      const quoteEnd = rest[open.length] === '"' ? rest.indexOf('"', open.length + 1) : open.length;
      const end = rest.indexOf(close, quoteEnd);
      if (end < 0 || rest.slice(quoteEnd, end).includes(']')) continue;
      const label = hideMarks(rest.slice(open.length, end)) || ' ';
      chart.shapes.set(id, (STAND_INS[shape] ?? shape).split(' ').join(label));
      rest = rest.slice(end + close.length).trimStart();
      return;
    }
  };

  const takeNodes = (): string[] => {
    const ids: string[] = [];
    do {
      const id = idOf(take(NAME)?.[0] ?? fail(), chart);
      takeShape(id);
      take(/:::[\w-]*\w/y);
      ids.push(id);
    } while (take(/&/y));
    return ids;
  };

  const takeArrow = (): string => {
    const plain = take(ARROW);
    const match = plain ?? take(ARROW_AROUND_TEXT) ?? fail();
    const [line = '', label] = plain ? [match[2], match[3]] : [match[3], match[2]];
    const [headed, bare] = line.includes('.')
      ? ['-.->', '-.-']
      : line.includes('=')
        ? ['==>', '===']
        : ['-->', '---'];
    return `${match[1]}${line.endsWith('>') ? headed : bare}${label ? `|${hideMarks(label)}|` : ''}`;
  };

  let sources = takeNodes();
  if (rest === '') return sources;
  const arrows: string[] = [];
  while (rest !== '') {
    const [arrow, targets] = [takeArrow(), takeNodes()];
    for (const source of sources) for (const target of targets) arrows.push(`${source} ${arrow} ${target}`);
    sources = targets;
  }
  return arrows;
}

/** The library takes a node's shape from its first use, and its group from any use that has a shape. */
function withShapes(statements: string[], { shapes }: Chart): string[] {
  const grouped = new Set<string>();
  let depth = 0;
  return statements.map((statement) => {
    if (statement.startsWith('subgraph')) depth++;
    if (statement === 'end') depth--;
    return statement.replace(/^n\d+|n\d+$/g, (id) => {
      if (grouped.has(id)) return id;
      if (depth > 0) grouped.add(id);
      return id + (shapes.get(id) ?? '');
    });
  });
}
