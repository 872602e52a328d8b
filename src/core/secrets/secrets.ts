/** Finding and masking what looks like a key, a token, a private key or a password. */
import { MASK } from './placeholders';
import { RULES } from './rules';

export interface Secret {
  /** Fits into a sentence: "an Anthropic key". */
  kind: string;
  /** From 1. */
  line: number;
  start: number;
  end: number;
}

type Span = Omit<Secret, 'line'>;

/** In the order of the text, without overlaps. */
export function findSecrets(text: string): Secret[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return joinOverlaps(matchRules(text)).map((span) => {
    while (lineEnd >= 0 && lineEnd < span.start) {
      line++;
      lineEnd = text.indexOf('\n', lineEnd + 1);
    }
    return { ...span, line };
  });
}

/** Every line keeps its number, and the result raises no alarm. */
export function maskSecrets(text: string): string {
  let masked = '';
  let copied = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(copied, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    copied = end;
  }
  return masked + text.slice(copied);
}

function matchRules(text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, pattern, secretIn } of RULES) {
    for (const match of text.matchAll(pattern)) {
      const found = match.groups?.value ?? match[0];
      const secret = secretIn(found, match);
      if (!secret) continue;
      const start = match.index + match[0].length - found.length + found.indexOf(secret);
      spans.push({ kind, start, end: start + secret.length });
    }
  }
  return spans;
}

/** The sort is stable, so of two rules that find the same place the earlier one names it. */
function joinOverlaps(spans: Span[]): Span[] {
  const joined: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else joined.push(span);
  }
  return joined;
}
