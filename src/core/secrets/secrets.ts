/** Finding and masking what looks like a key, a token, a private key or a password. */
import { secretsInManifests } from './manifests';
import { MASK } from './placeholders';
import { RULES } from './rules';
import { readTables } from './tables';

interface Secret {
  /** Fits into a sentence: "an Anthropic key". */
  kind: string;
  /** From 1. */
  line: number;
  start: number;
  end: number;
}

type Span = Omit<Secret, 'line'>;

/** Enough for a name, or an AWS key's id, that stands some lines above its value. */
const LEAD_IN_LENGTH = 1000;

/** Masking one value can bring a name next to another. The cap keeps masking linear. */
const MAX_MASKING_PASSES = 4;

/** No rule looks further than this for the name that goes with a value. */
const RULES_REACH = 1000;

/** In the order of the text, without overlaps. */
export function findSecrets(text: string): Secret[] {
  let line = 1;
  let lineEnd = text.indexOf('\n');
  return joinOverlaps([...matchRules(text), ...readTables(text).secrets, ...secretsInManifests(text)]).map(
    (span) => {
      while (lineEnd >= 0 && lineEnd < span.start) {
        line++;
        lineEnd = text.indexOf('\n', lineEnd + 1);
      }
      return { ...span, line };
    },
  );
}

/**
 * Every line keeps its number, and the result raises no alarm. For a text that comes in parts, `leadIn` is
 * what `leadInAfter` kept of the earlier ones.
 */
export function maskSecrets(text: string, leadIn = ''): string {
  let current = text;
  for (let pass = 0; pass < MAX_MASKING_PASSES; pass++) {
    const masked = maskFrom(leadIn + current, leadIn.length);
    if (masked === current) break;
    current = masked;
    if (!mayAlarmAgain(leadIn + current)) break;
  }
  return current;
}

/** The rules take most of the time, and can find something new only near a mask. */
function mayAlarmAgain(text: string): boolean {
  if (readTables(text).secrets.length > 0 || secretsInManifests(text).length > 0) return true;
  for (let at = text.indexOf(MASK); at >= 0;) {
    const from = Math.max(0, at - RULES_REACH);
    let last = at;
    while ((at = text.indexOf(MASK, last + 1)) >= 0 && at - last < 2 * RULES_REACH) last = at;
    if (matchRules(text.slice(from, last + RULES_REACH)).length > 0) return true;
  }
  return false;
}

function maskFrom(text: string, from: number): string {
  let masked = '';
  let copied = from;
  for (const { start, end } of findSecrets(text)) {
    if (end <= from) continue;
    masked += text.slice(copied, start) + text.slice(Math.max(start, from), end).replace(/[^\r\n]+/g, MASK);
    copied = end;
  }
  return masked + text.slice(copied);
}

/** What the text that follows needs of this one to be judged: its end, and the header of an unfinished table. */
export function leadInAfter(text: string): string {
  const cut = text.length - LEAD_IN_LENGTH;
  if (cut <= 0) return text;
  const lineStart = text.indexOf('\n', cut) + 1;
  const { openHeader } = readTables(text);
  if (openHeader === undefined) return text.slice(cut);
  // Twice, so that the table has a whole row before the lines that may begin inside a cell.
  return `${openHeader}\n${openHeader}\n${text.slice(lineStart || cut)}`;
}

function matchRules(text: string): Span[] {
  const spans: Span[] = [];
  for (const { kind, pattern, secretIn } of RULES) {
    let judgedUpTo = 0;
    for (const match of text.matchAll(pattern)) {
      const found = match.groups?.value ?? match[0];
      const [foundAt] = match.indices?.groups?.value ?? [match.index];
      if (foundAt < judgedUpTo) continue;
      const secret = secretIn(found, match);
      if (!secret) continue;
      // A bare value may go on beyond its match.
      const start = foundAt + Math.max(found.indexOf(secret), 0);
      judgedUpTo = start + secret.length;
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
