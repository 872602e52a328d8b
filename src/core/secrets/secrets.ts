/** Finding and masking what looks like a key, a token, a private key or a password. */
import type { TextRange } from '../text';
import { secretsInManifests } from './manifests';
import { MASK } from './placeholders';
import { RULES } from './rules';
import { readTables } from './tables';

export interface SecretRange extends TextRange {
  /** Fits into a sentence: "an Anthropic key". */
  kind: string;
}

interface Secret extends SecretRange {
  /** From 1. */
  line: number;
}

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
    (range) => {
      while (lineEnd >= 0 && lineEnd < range.start) {
        line++;
        lineEnd = text.indexOf('\n', lineEnd + 1);
      }
      return { ...range, line };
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
    const whole = leadIn + current;
    const masked = withMasks(whole, findSecrets(whole), { start: leadIn.length, end: whole.length });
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

/** The text, or a range of it, with a mask for each line of each secret. `secrets` are in order, and do not overlap. */
export function withMasks(
  text: string,
  secrets: readonly TextRange[],
  range: TextRange = { start: 0, end: text.length },
): string {
  let masked = '';
  let copied = range.start;
  for (const secret of secrets) {
    const start = Math.max(secret.start, range.start);
    const end = Math.min(secret.end, range.end);
    if (start >= end) continue;
    masked += text.slice(copied, start) + text.slice(start, end).replace(/[^\r\n]+/g, MASK);
    copied = end;
  }
  return masked + text.slice(copied, range.end);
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

function matchRules(text: string): SecretRange[] {
  const ranges: SecretRange[] = [];
  for (const { kind, pattern, secretIn } of RULES) {
    let judgedUpTo = 0;
    for (const match of text.matchAll(pattern)) {
      const found = match.groups?.value ?? match[0];
      const [foundAt] = match.indices?.groups?.value ?? [match.index];
      if (foundAt < judgedUpTo || isTestVerdict(text, foundAt)) continue;
      const secret = secretIn(found, match);
      if (!secret) continue;
      // A bare value may go on beyond its match.
      const start = foundAt + Math.max(found.indexOf(secret), 0);
      judgedUpTo = start + secret.length;
      ranges.push({ kind, start, end: start + secret.length });
    }
  }
  return ranges;
}

/** Go, Automake and others print `PASS: ` before a test's name. */
function isTestVerdict(text: string, valueAt: number): boolean {
  const lead = /(?:(--- )|^|\s)X?PASS:? +$/.exec(text.slice(Math.max(valueAt - 12, 0), valueAt));
  return !!lead && (!!lead[1] || /^\S*(?:test|spec|example|bench)/i.test(text.slice(valueAt, valueAt + 200)));
}

/** The sort is stable, so of two rules that find the same place the earlier one names it. */
function joinOverlaps(ranges: SecretRange[]): SecretRange[] {
  const joined: SecretRange[] = [];
  for (const range of ranges.sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && range.start < last.end) last.end = Math.max(last.end, range.end);
    else joined.push(range);
  }
  return joined;
}
