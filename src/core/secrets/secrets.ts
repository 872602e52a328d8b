/** Finding and masking what looks like a key, a token, a private key or a password. */
import { MASK } from './placeholders';
import { PRIVATE_KEY, RULES } from './rules';

interface Secret {
  /** Fits into a sentence: "an Anthropic key". */
  kind: string;
  /** From 1. */
  line: number;
  start: number;
  end: number;
}

type Span = Omit<Secret, 'line'>;

/** It does not begin with a plus, which in a patch marks an added line. */
const BASE64_RUN = /[A-Za-z\d/][A-Za-z\d+/=]{7,}/g;

/** Masking one value can bring a name next to another. The cap keeps masking linear. */
const MAX_MASKING_PASSES = 4;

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
  let current = text;
  for (let pass = 0; pass < MAX_MASKING_PASSES; pass++) {
    const masked = maskOnce(current);
    if (masked === current) break;
    current = masked;
  }
  return current;
}

function maskOnce(text: string): string {
  let masked = '';
  let copied = 0;
  for (const { start, end } of findSecrets(text)) {
    masked += text.slice(copied, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    copied = end;
  }
  return masked + text.slice(copied);
}

/** Masks in `excerpt` what belongs to a private key of the `sources`, which a few lines alone do not show. */
export function maskPrivateKeysOf(sources: string[], excerpt: string): string {
  const keys = sources.flatMap((source) =>
    findSecrets(source).flatMap(({ kind, start, end }) =>
      kind === PRIVATE_KEY ? source.slice(start, end) : [],
    ),
  );
  const runs = new Set(keys.flatMap((key) => key.match(BASE64_RUN) ?? []));
  return excerpt.replace(BASE64_RUN, (run) => (runs.has(run) ? MASK : run));
}

function matchRules(text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, pattern, secretIn } of RULES) {
    for (const match of text.matchAll(pattern)) {
      const found = match.groups?.value ?? match[0];
      const [foundAt] = match.indices?.groups?.value ?? [match.index];
      const secret = secretIn(found, match);
      if (!secret) continue;
      const start = foundAt + found.indexOf(secret);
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
