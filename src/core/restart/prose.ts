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
const EDGE = 6000;
const LINE_EDGE = 800;

const FENCE = /```|^\s{0,8}~~~/g;
const PASTED = [
  /^(?: {4}|\t|\s*(?:>|\$ |\/\/|\/\*|#|--|[|<{}[@✓✔✗✘×●]|\* @))/,
  /^\s*(?:at \S+ \(|File "|\d{4}-\d\d-\d\d|\d\d:\d\d|\d+ ?\||\w+:\/\/\S+$)/,
  /^\s*(?:INFO|DEBUG|WARN(?:ING)?|ERROR|FATAL|TRACE|PASS(?:ED)?|FAIL(?:ED)?|SUCCESS|LOG|npm (?:ERR|WARN))(?::|\s+\S*[a-z])/,
  /^\s*(?:[\w.]*(?:Error|Exception)|error|warning|info|note|fatal|output|stdout|status|result|Tests)(?:\[\w+\])?:/,
  /^\s*(?:print|echo|return|import|const|var|def|console\.)\b.*[=("']/,
  /(?:[{}]|[)\]'"\w];)\s*$/,
];
const INLINE = /`[^`]*`|"[^"]*"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)/g;
const SENTENCE = /(?:[^.!?…]|[.!?](?=\w))+[.!?…]*/g;
const ASKS =
  /^(?:(?:and|but|so|ok|okay),? )?(?:(?:does|did|is|are|was|will|would|should|could|can|has) (?:it|this|that|these|they|the|there|you|we|i|my)|do (?:you|we|i|they)|(?:how|why|what|where|which) (?:do|does|did|is|are|can|would|should|to))\b/;

export function readMessage(text: string): ReadMessage {
  const sentences: Sentence[] = [];
  const lines: string[] = [];
  let inFence = false;
  let offset = 0;
  for (const whole of text.split('\n')) {
    const isNearEdge = offset < EDGE || offset + whole.length > text.length - EDGE;
    offset += whole.length + 1;
    const line = isNearEdge ? edgesOf(whole).trimEnd() : '';
    const fences = whole.match(FENCE)?.length ?? 0;
    if (line) {
      lines.push(line);
      const outside = line.split(FENCE).filter((_, index) => (index % 2 === 1) === inFence);
      const prose = outside.join(' ');
      if (!isPasted(prose)) sentences.push(...sentencesOf(prose));
    }
    if (fences % 2 === 1) inFence = !inFence;
  }
  return { sentences, lines };
}

/** The parts of a sentence that can each make a statement. */
export function clausesOf({ text }: Sentence): string[] {
  return text
    .split(/[,;:()]| - | (?=(?:and|but|so|however|except|although|because) )/)
    .map((clause) => clause.trim())
    .filter(Boolean);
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
