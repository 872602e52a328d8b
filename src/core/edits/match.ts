/** Finding an edit's text in a draft. Parts of lines match only masked text, so no secret can be guessed bit by bit. */
import { characterBoundary } from '../text';
import type { DraftLine, Position } from './draft';
import { filledLines } from './lines';

export interface EditMatch {
  start: Position;
  end: Position;
  /** `text` is an exact match that may begin and end inside a line. `lines` ignores white space around lines. */
  by: 'text' | 'lines';
}

const MAX_HINT_LINES = 12;
const MAX_HINT_LINE_LENGTH = 200;

/** An exact match wins, except for whole lines: a diff is often indented as a whole, and may match a twin by chance. */
export function findMatches(draft: DraftLine[], wanted: string[], wholeLines: boolean): EditMatch[] {
  const exact = wholeLines ? [] : findText(draft, wanted);
  const [only] = exact;
  const isUsable = only && (exact.length > 1 || !cutsWord(draft, only));
  return isUsable ? exact : findLines(draft, filledLines(wanted));
}

function findText(draft: DraftLine[], wanted: string[]): EditMatch[] {
  const part = wanted.join('\n');
  if (!part) return [];
  const text = draft.map(({ shown }) => shown).join('\n');
  const matches: EditMatch[] = [];
  let [line, lineStart, lineEnd] = [0, 0, text.indexOf('\n')];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
    while (lineEnd >= 0 && lineEnd < at) {
      [line, lineStart, lineEnd] = [line + 1, lineEnd + 1, text.indexOf('\n', lineEnd + 1)];
    }
    const character = at - lineStart;
    const endCharacter = (wanted.length === 1 ? character : 0) + (wanted.at(-1)?.length ?? 0);
    const end = { line: line + wanted.length - 1, character: endCharacter };
    matches.push({ start: { line, character }, end, by: 'text' });
  }
  return matches;
}

/** "count = 1" is not in "discount = 10". */
function cutsWord(draft: DraftLine[], { start, end }: EditMatch): boolean {
  return [start, end].some(
    ({ line, character }) =>
      character > 0 && /^\w\w$/.test(draft[line]?.shown.slice(character - 1, character + 1) ?? ''),
  );
}

export function findLines(draft: DraftLine[], wanted: string[]): EditMatch[] {
  const keys = wanted.map((line) => line.trim());
  if (keys.length === 0) return [];
  const texts = draft.map(({ text }) => text.trim());
  const isAt = (key: string, at: number): boolean => texts[at] === key || isMaskOf(draft[at], key);
  const lineCount = draft.at(-1)?.text === '' ? draft.length - 1 : draft.length;
  const matches: EditMatch[] = [];
  for (let line = 0; line + keys.length <= lineCount; line++) {
    if (!keys.every((key, offset) => isAt(key, line + offset))) continue;
    const last = line + keys.length - 1;
    const end = { line: last, character: draft[last]?.shown.length ?? 0 };
    matches.push({ start: { line, character: 0 }, end, by: 'lines' });
  }
  return matches;
}

function isMaskOf(line: DraftLine | undefined, key: string): boolean {
  return line !== undefined && line.shown !== line.text && line.shown.trim() === key;
}

/** Whether even the white space is the same. */
export function isExact(draft: DraftLine[], match: EditMatch, wanted: string[]): boolean {
  if (match.by === 'text') return true;
  return filledLines(wanted).every((text, offset) => {
    const line = draft[match.start.line + offset];
    return line?.text === text || line?.shown === text;
  });
}

export function covers(outer: EditMatch, inner: EditMatch): boolean {
  const order = (a: Position, b: Position): number => a.line - b.line || a.character - b.character;
  return order(outer.start, inner.start) <= 0 && order(inner.end, outer.end) <= 0;
}

/** The masked lines that share most with `wanted`, where a rare word counts for more. */
export function nearestLines(draft: DraftLine[], wanted: string[]): { line: number; text: string }[] {
  const wordsOf = (line: string): Set<string> => new Set(line.match(/[\p{L}\p{N}_]+/gu));
  const sought = wanted.slice(0, MAX_HINT_LINES).map(wordsOf);
  const places = new Map(sought.flatMap((words) => [...words].map((word) => [word, [] as number[]])));
  if (places.size === 0) return [];
  // Splitting each line of the file into words is several times slower.
  const anyOfThem = new RegExp(`\\n|(?:${[...places.keys()].join('|')})(?![\\p{L}\\p{N}_])`, 'gu');
  const text = draft.map(({ shown }) => shown).join('\n');
  let index = 0;
  for (const { 0: word, index: at } of text.matchAll(anyOfThem)) {
    const lines = places.get(word);
    if (!lines) index++;
    else if (lines.at(-1) !== index && !/[\p{L}\p{N}_]$/u.test(text.slice(Math.max(at - 2, 0), at)))
      lines.push(index);
  }
  const scores = new Float64Array(draft.length);
  for (const [offset, words] of sought.entries()) {
    for (const lines of [...words].map((word) => places.get(word) ?? [])) {
      for (const start of lines.map((line) => Math.max(line - offset, 0))) {
        scores[start] = (scores[start] ?? 0) + 1 / lines.length;
      }
    }
  }
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  if (best === 0) return [];
  const from = Math.max(scores.indexOf(best) - 1, 0);
  return draft.slice(from, from + sought.length + 2).map(({ shown }, offset) => ({
    line: from + offset + 1,
    text: shown.slice(0, characterBoundary(shown, MAX_HINT_LINE_LENGTH)),
  }));
}
