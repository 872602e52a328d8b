/** Placing edits when they are proposed. The match may be loose here, since the model can still be told. */
import { MASK } from '../secrets/placeholders';
import { isBlank } from '../text';
import { draftOf, type DraftLine } from './draft';
import type { Edit } from './edit';
import { hunksBetween } from './hunks';
import { countLines, type LineCounts } from './line-diff';
import { filledLines, splitLines } from './lines';
import { covers, findLines, findMatches, isExact, type EditMatch, nearestLines } from './match';
import { findOmission } from './omission';
import { type EditProblem, type EditRefusal, refuse } from './refusal';
import { rewrite } from './rewrite';

/** A file with the edits that have been placed in it so far. */
export interface Placed {
  original: DraftLine[];
  draft: DraftLine[];
  exists: boolean;
}

/** `text` is undefined if there is no such file. */
export function unedited(text: string | undefined): Placed {
  const original = draftOf(text ?? '');
  return { original, draft: original, exists: text !== undefined };
}

/** An edit may quote the file, or what an earlier edit wrote. */
export function placeEdits(earlier: Placed, edits: readonly Edit[]): Placed | EditRefusal {
  const { original } = earlier;
  let { draft, exists } = earlier;
  for (const edit of edits) {
    const result = edit.oldText === '' ? create(draft, edit, exists) : change(original, draft, edit, exists);
    if (!Array.isArray(result)) return refuse(edit.path, result);
    [draft, exists] = [result, true];
  }
  return { original, draft, exists };
}

/** What is recorded of the edits that led from `before` to `after`. A file's counts add up to its whole change. */
export function describeEdits(
  before: Placed,
  after: Placed,
): LineCounts & { hunks: ReturnType<typeof hunksBetween> } {
  const [original = '', from = '', to = ''] = [before.original, before.draft, after.draft].map((lines) =>
    lines.map(({ text }) => text).join('\n'),
  );
  const [earlier, all] = [countLines(original, from), countLines(original, to)];
  return {
    hunks: hunksBetween(from, to),
    added: all.added - earlier.added,
    removed: all.removed - earlier.removed,
  };
}

function create(draft: DraftLine[], { path, newText }: Edit, exists: boolean): DraftLine[] | EditProblem {
  const lines = splitLines(newText);
  const present = draft.map(({ text }) => text).join('\n');
  if (exists && present === lines.join('\n')) return { reason: 'already-applied' };
  if (present !== '') return { reason: 'file-exists' };
  if (newText.includes(MASK)) return { reason: 'masked-secret' };
  const detail = findOmission(lines, path);
  return detail ? { reason: 'omits-code', detail } : lines.map((text) => ({ text, shown: text }));
}

function change(
  original: DraftLine[],
  draft: DraftLine[],
  edit: Edit,
  exists: boolean,
): DraftLine[] | EditProblem {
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
  if (matches.length > 1 && edit.everywhere)
    return rewriteAll(draft, findMatches(draft, oldLines, false), oldLines, newLines);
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

/** From the last to the first, so that the places before stay where they are. Of two that overlap, the later counts. */
function rewriteAll(
  draft: DraftLine[],
  matches: EditMatch[],
  oldLines: string[],
  newLines: string[],
): DraftLine[] | EditProblem {
  let result: DraftLine[] | EditProblem = draft;
  let next = { line: Infinity, character: 0 };
  for (const match of matches.toReversed()) {
    if (!Array.isArray(result) || (match.end.line - next.line || match.end.character - next.character) > 0)
      continue;
    result = rewrite(result, match, oldLines, newLines, false);
    next = match.start;
  }
  return result;
}

/** Text that is in the file once still means that place when an earlier edit has written a copy of it. */
function matchesAfterEdits(
  draft: DraftLine[],
  inOriginal: EditMatch[],
  oldLines: string[],
  wholeLines: boolean,
): EditMatch[] {
  const matches = findMatches(draft, oldLines, wholeLines);
  const [only] = inOriginal;
  if (!only) return matches;
  const isWritten = ({ start, end }: EditMatch): boolean =>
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
  draft: DraftLine[],
  match: EditMatch,
  results: EditMatch[],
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
