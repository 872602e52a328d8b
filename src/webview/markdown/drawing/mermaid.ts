/**
 * Mermaid source as SVG. The library skips what it cannot read, and a diagram with parts missing misleads,
 * so that is an error here.
 */
import { renderMermaidSVG } from 'beautiful-mermaid';
import { restoreMarks, simplifyFlowchart } from './flowchart';

/** Layout holds up the page, and its time grows faster than the diagram does. */
const MOST_STATEMENTS = 150;
const MOST_ARROWS = 60;

const ARROW_STATEMENT = /^[^\s:(]+(?:\s+"[^"]*")?\s*[<|*o}{]*(?:--|->|\.\.)/;
const FLOWCHART_ARROW = / <?(?:-->|---|-\.-|==[=>])/;
const DRAWN_ARROW = /class="(?:edge|message|class-relationship|er-relationship)"/g;

const FLOWCHART = /^(?:graph|flowchart)\b/;
const OTHER_KINDS = /^(?:sequenceDiagram|classDiagram|erDiagram|stateDiagram(?:-v2)?)$|^xychart/;

/** Comments, and what sets colours or links. */
const IGNORED =
  /^(?:%%|(?:style|classDef|cssClass|linkStyle|click|direction(?= \w\w$)|accTitle:|accDescr:) )/;

/** What the library draws, but wrongly: an entity, a generic type, and a message that is lost or goes both ways. */
const ENTITY = /(?<!:)#\w+;/;
const MISDRAWN: Record<string, RegExp> = {
  classDiagram: /\w~[^~]+~/,
  erDiagram: /\w~[^~]+~/,
  sequenceDiagram: /^[^:>]*(?:-x[^:>]*:|<<-)/,
};

/** Words of the language, and of markup in labels, which a drawing does not show. */
const KEYWORDS = new Set(
  `participant actor as note left right of over activate deactivate loop alt else opt par and critical break rect rgb
   rgba end direction tb td bt lr rl state class namespace title x y o axis bar line br b i em strong amp lt gt quot`.split(
    /\s+/,
  ),
);

/** Throws, with the cause, for what it cannot draw whole. */
export function mermaidToSvg(source: string): string {
  const lines = source
    .replace(/^\s*---\n[^]*?\n---\n/, '')
    .split('\n')
    .map((line) => line.replace(/\s%%\s[^"\]]*$/, '').trim());
  const [header = '', ...body] = lines.filter((line) => line !== '' && !IGNORED.test(line));
  const isFlowchart = FLOWCHART.test(header);
  if (!isFlowchart && !OTHER_KINDS.test(header))
    throw new Error(`"${header.slice(0, 40)}" is not a kind of diagram that Cairn draws.`);

  const misdrawn = [header, ...body].find((line) => ENTITY.test(line) || MISDRAWN[header]?.test(line));
  if (misdrawn) throw new Error(`cannot show "${misdrawn.slice(0, 60)}".`);

  const statements = isFlowchart ? simplifyFlowchart([header, ...body], MOST_STATEMENTS) : [header, ...body];
  if (statements.length === 1) throw new Error('it is empty.');
  if (statements.length > MOST_STATEMENTS + 1) throw new Error(`over ${MOST_STATEMENTS} statements.`);
  const arrows = statements.filter((statement) =>
    (isFlowchart ? FLOWCHART_ARROW : ARROW_STATEMENT).test(statement),
  ).length;
  if (arrows > MOST_ARROWS) throw new Error(`over ${MOST_ARROWS} arrows.`);

  const svg = renderMermaidSVG(statements.join('\n'), { transparent: true, padding: 8, font: 'Arial' })
    // The library asks for a web font.
    .replace(/@import url\('[^']*'\);/g, '')
    // Its faintest ink, for the signs of a class's members, cannot be read and takes no colour from us.
    .replaceAll('var(--_text-faint)', 'var(--_text-muted)');
  if (isFlowchart) return restoreMarks(svg);
  const lost = body.find((line) => !isShown(line, svg));
  if (lost) throw new Error(`cannot show "${lost.slice(0, 60)}".`);
  if ((svg.match(DRAWN_ARROW)?.length ?? 0) < arrows) throw new Error('cannot show all of its arrows.');
  return svg;
}

function isShown(line: string, svg: string): boolean {
  const words = line.replaceAll('\\n', ' ').match(/\p{L}+/gu) ?? [];
  return words.every((word) => KEYWORDS.has(word.toLowerCase()) || svg.includes(word));
}
