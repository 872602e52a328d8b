/** TeX as MathML elements, built one by one. This module loads when it is first needed. */
import temml from 'temml';
import styles from 'temml/dist/Temml-Local.css';

/** A few macros can expand into millions of symbols. */
const DEFINITION = /\\(?:[egx]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-z])/i;
/** The largest length that a formula may ask for, in ems and in points. */
const LARGEST_LENGTH: [number, number] = [20, 200];

/** What we read of Temml's tree, which it does not type. */
interface MathNode {
  attributes?: Record<string, string>;
  style?: Record<string, string>;
  href?: string;
  children?: MathNode[];
  toNode(): Element;
}

// Without Temml's one font, which the page's policy would refuse.
const sheet = new CSSStyleSheet();
sheet.replaceSync(styles.replace(/@font-face\s*\{[^}]*\}/g, ''));
document.adoptedStyleSheets.push(sheet);

/** Throws, with the cause, for what it cannot draw. */
export function drawFormula(tex: string, isBlock: boolean): Element {
  if (DEFINITION.test(tex)) throw new Error('it defines a macro.');
  const options = { displayMode: isBlock, throwOnError: true, trust: false, maxSize: LARGEST_LENGTH };
  let tree: MathNode;
  try {
    tree = temml.__renderToMathMLTree(tex, options) as MathNode;
  } catch (error) {
    // The rest of the message repeats the source.
    const [cause] = (error as Error).message.trim().split(/ at (?:position|end of input)/);
    throw new Error(`${cause}.`, { cause: error });
  }
  fitToPage(tree);
  return tree.toNode();
}

/** Leaves colours to the theme and ids to the panel, and moves `style` attributes, which the policy refuses. */
function fitToPage({ attributes = {}, style = {}, href, children = [] }: MathNode): void {
  if (href !== undefined) throw new Error('it has a link.');
  if (attributes.style) style.cssText = attributes.style;
  for (const name of ['style', 'id', 'mathcolor', 'mathbackground']) delete attributes[name];
  for (const name of ['color', 'background', 'backgroundColor']) delete style[name];
  children.forEach(fitToPage);
}
