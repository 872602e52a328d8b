/** Placing the edits of one file in its present text: all of them for certain, or none. */
import { MASK } from '../secrets/placeholders';
import { isBlank } from '../text';
import { draftOf, finishDraft, type Line, type Replacement } from './draft';
import type { Edit } from './edit';
import { countLines, type LineCounts } from './line-diff';
import { filledLines, splitLines } from './lines';
import { covers, findLines, findMatches, isExact, type Match, nearestLines } from './match';
import { findOmission } from './omission';
import { type Problem, type Refusal, refuse } from './refusal';
import { rewrite } from './rewrite';

export type Placement =
  | ({
      ok: true;
      /** The whole file after the edits. */
      text: string;
      /** For one `WorkspaceEdit`: they all refer to the present text, which is empty for a new file. */
      replacements: Replacement[];
    } & LineCounts)
  | { ok: false; /** Which edit is refused. */ index: number; refusal: Refusal };

/** `text` is `undefined` if there is no such file. An edit may quote the file, or what an earlier edit wrote. */
export function placeEdits(text: string | undefined, edits: readonly Edit[]): Placement {
  const original = draftOf(text ?? '');
  let draft = original;
  for (const [index, edit] of edits.entries()) {
    const exists = text !== undefined || index > 0;
    const result = edit.oldText === '' ? create(draft, edit, exists) : change(original, draft, edit, exists);
    if (!Array.isArray(result)) return { ok: false, index, refusal: refuse(edit.path, result) };
    draft = result;
  }
  const finished = finishDraft(text ?? '', draft);
  // A new file has no line ends of its own, so it takes those that it was proposed with.
  if (text === undefined && edits[0]?.newText.includes('\r\n')) {
    finished.text = finished.text.replaceAll('\n', '\r\n');
    for (const each of finished.replacements) each.text = each.text.replaceAll('\n', '\r\n');
  }
  return { ok: true, ...finished, ...countLines(text ?? '', finished.text) };
}

function create(draft: Line[], { path, newText }: Edit, exists: boolean): Line[] | Problem {
  const lines = splitLines(newText);
  const present = draft.map(({ text }) => text).join('\n');
  if (exists && present === lines.join('\n')) return { reason: 'already-applied' };
  if (present !== '') return { reason: 'file-exists' };
  if (newText.includes(MASK)) return { reason: 'masked-secret' };
  const detail = findOmission(lines, path);
  return detail ? { reason: 'omits-code', detail } : lines.map((text) => ({ text, shown: text }));
}

function change(original: Line[], draft: Line[], edit: Edit, exists: boolean): Line[] | Problem {
  if (!exists) return { reason: 'no-file' };
  const [oldLines, newLines] = [splitLines(edit.oldText), splitLines(edit.newText)];
  const wholeLines = edit.wholeLines ?? false;
  if (oldLines.join('\n') === newLines.join('\n')) return { reason: 'no-change' };
  const omitted = findOmission(newLines, edit.path, oldLines);
  if (omitted) return { reason: 'omits-code', detail: omitted };

  const inOriginal = findMatches(original, oldLines, wholeLines);
  const matches =
    draft === original ? inOriginal : matchesAfterEdits(draft, inOriginal, oldLines, wholeLines);
  const [match] = matches;
  if (!match && inOriginal.length > 0) return { reason: 'overlapping' };
  if (matches.length > 1) {
    const listed = inOriginal.length > 1 ? inOriginal : matches;
    return { reason: 'ambiguous', lines: listed.map(({ start }) => start.line + 1) };
  }
  const results = newLines.every(isBlank) ? [] : findMatches(draft, newLines, wholeLines);
  if (match)
    return isApplied(draft, match, results, oldLines, newLines)
      ? { reason: 'already-applied' }
      : rewrite(draft, match, oldLines, newLines, wholeLines);
  // A short new text may be in the file by chance, so the model is told where.
  if (results[0] && results.length === 1)
    return { reason: 'already-applied', line: results[0].start.line + 1 };
  const detail = findOmission(
    oldLines,
    edit.path,
    original.map(({ shown }) => shown),
  );
  return detail
    ? { reason: 'omits-code', detail }
    : { reason: 'missing', nearest: nearestLines(original, oldLines) };
}

/** Text that is in the file once still means that place when an earlier edit has written a copy of it. */
function matchesAfterEdits(
  draft: Line[],
  inOriginal: Match[],
  oldLines: string[],
  wholeLines: boolean,
): Match[] {
  const matches = findMatches(draft, oldLines, wholeLines);
  const [only] = inOriginal;
  if (!only) return matches;
  const isWritten = ({ start, end }: Match): boolean =>
    draft.slice(start.line, end.line + 1).some(({ origin }) => origin === undefined);
  // An earlier edit took the exact text away, and a twin with other indentation is not what was meant.
  const fitting = matches.filter((match) => match.by === only.by || isWritten(match));
  if (inOriginal.length > 1) return fitting;
  const candidates = only.by === 'text' || wholeLines ? fitting : findLines(draft, filledLines(oldLines));
  const unmoved = candidates.filter(({ start }) => draft[start.line]?.origin === only.start.line);
  if (unmoved.length === 0) return fitting;
  // The edit may quote the file loosely, or an earlier edit exactly.
  return matches[0]?.by === only.by ? unmoved : [...matches, ...unmoved];
}

/** `match` is the place of the old text, and `results` are those of the new. */
function isApplied(
  draft: Line[],
  match: Match,
  results: Match[],
  oldLines: string[],
  newLines: string[],
): boolean {
  const adds = filledLines(newLines).length > filledLines(oldLines).length;
  const isLoose = !isExact(draft, match, oldLines);
  return results.some((result) => {
    // After an insertion the old text is still there, inside the new.
    if (covers(result, match) && (adds || !covers(match, result))) return true;
    const isRemainder = covers(match, result) && !covers(result, match);
    return isLoose && !isRemainder && isExact(draft, result, newLines);
  });
}
