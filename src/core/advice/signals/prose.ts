/** Telling what the user says from what the user shows: code, logs and quotations. */
import { plainSpelling } from './spelling';

export interface Sentence {
  /** In plain spelling. Inline code and quotations have become the word `QUOTED`. */
  text: string;
  isQuestion: boolean;
  /** It ends in a colon, so it speaks of what is shown next. */
  introduces: boolean;
}

export interface ReadMessage {
  sentences: Sentence[];
  /** Every line that was read, as written, whether prose or pasted. */
  lines: string[];
}

export const QUOTED = 'quoted';

/** People speak before and after what they paste, so the middle of a long text is passed over. */
const EDGE = 4000;
const LINE_EDGE = 800;

const FENCE = /```|^ {0,8}~~~/gm;
const PASTED = [
  /^(?: {4}|\t|\s*(?:>|\$ |\/\/|\/\*|#|--|[|<{}[✓✔✗✘×●]|@\S+$|@\w+\(|\* @))/,
  /^\s*(?:at \S+ \(|File "|\d{4}-\d\d-\d\d|\d\d:\d\d|\d+ ?\||\w+:\/\/\S+$)/,
  /^\s*(?:INFO|DEBUG|WARN(?:ING)?|ERROR|FATAL|TRACE|PASS(?:ED)?|FAIL(?:ED)?|SUCCESS|LOG|npm (?:ERR|WARN))(?::|\s+\S*[a-z])/,
  /^\s*(?:[\w.]*(?:Error|Exception)|error|warning|info|note|fatal|output|stdout|status|result|Tests)(?:\[\w+\])?:/,
  /^\s*(?:print|echo|return|import|const|var|def|console\.)\b.*[=("']/,
  // It ends like code, and does not begin like a sentence.
  /^(?!(?:[\w']+[,.]? ){5}).*(?:[{}]|[)\]'"\w];)\s*$/i,
];
/** What other tools leave in the text where a picture was attached. */
const PICTURE = /\[image[^[\]]*\]/gi;
const INLINE = /`[^`]*`|"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)/g;
const SENTENCE = /(?:[^.!?…]|[.!?](?=\w))+[.!?…]*/g;
const ASKS =
  /^(?:(?:and|but|so|ok|okay),? )?(?:(?:does|did|is|are|was|will|would|should|could|can|has) (?:it|this|that|these|they|the|there|you|we|i|my)|do (?:you|we|i|they)|(?:how|why|what|where|which) (?:do|does|did|is|are|can|would|should|to))\b/;

export function readMessage(text: string): ReadMessage {
  const sentences: Sentence[] = [];
  const lines: string[] = [];
  let inFence = false;
  for (const whole of withoutMiddle(text).split('\n')) {
    const line = edgesOf(whole).trimEnd();
    if (!line) continue;
    lines.push(line);
    const pieces = line.split(FENCE);
    const prose = pieces
      .filter((_, index) => (index % 2 === 1) === inFence)
      .join(' ')
      .replace(PICTURE, '');
    if (!isPasted(prose)) sentences.push(...sentencesOf(prose));
    if (pieces.length % 2 === 0) inFence = !inFence;
  }
  return { sentences, lines };
}

/** The parts of a sentence that can each make a statement. "Login and logout work" is one. */
export function clausesOf({ text }: Sentence): string[] {
  return text
    .split(
      /[,;:()]| - |(?<! up) (?=(?:and|but|so|however|except|although|because) (?!\w+ work(?:ed)?\b(?<!(?:it|that|this|they) \w+)))/,
    )
    .map((clause) => clause.trim())
    .filter(Boolean);
}

/** If the middle opens or closes a code block, a fence stands in its place. */
function withoutMiddle(text: string): string {
  if (text.length <= 2 * EDGE) return text;
  const headEnd = text.lastIndexOf('\n', EDGE) + 1 || EDGE;
  const tailStart = text.indexOf('\n', text.length - EDGE) + 1 || text.length - EDGE;
  const fences = text.slice(headEnd, tailStart).match(FENCE)?.length ?? 0;
  return [text.slice(0, headEnd), fences % 2 === 1 ? '```' : '', text.slice(tailStart)].join('\n');
}

function edgesOf(line: string): string {
  return line.length > 2 * LINE_EDGE ? `${line.slice(0, LINE_EDGE)} ${line.slice(-LINE_EDGE)}` : line;
}

function isPasted(line: string): boolean {
  return PASTED.some((pattern) => pattern.test(line));
}

function sentencesOf(line: string): Sentence[] {
  const spoken = line.replace(/[‘’´]/g, "'").replace(INLINE, ` ${QUOTED} `);
  return (spoken.match(SENTENCE) ?? []).flatMap((written) => {
    const text = plainSpelling(written);
    if (!text) return [];
    return { text, isQuestion: /\?[!.]*$/.test(written) || ASKS.test(text), introduces: text.endsWith(':') };
  });
}
