/** Writing one edit into a draft at its match. A line that the edit only repeats stays the file's own. */
import { MASK } from '../secrets/placeholders';
import { isBlank } from '../text';
import type { DraftLine } from './draft';
import { fitIndentation } from './indentation';
import { diffLines } from './line-diff';
import { filledLines, indentOf } from './lines';
import type { EditMatch } from './match';
import type { EditProblem } from './refusal';

const CLOSES_BLOCK = /^\s*(?:[)\]}]|<\/|(?:end|else|elif|elsif|except|finally|fi|done|case|default)\b)/;

export function rewrite(
  draft: DraftLine[],
  match: EditMatch,
  oldLines: string[],
  newLines: string[],
  wholeLines: boolean,
): DraftLine[] | EditProblem {
  if (match.by === 'lines') return rewriteLines(draft, match.start.line, oldLines, newLines, wholeLines);
  const line = draft[match.start.line]?.shown ?? '';
  const skipped = line.slice(0, match.start.character);
  const [first = '', ...rest] = oldLines;
  // One line matches exactly with any less indentation, which says nothing of the lines that are added to it.
  const lacksIndent =
    skipped !== '' && isBlank(skipped) && line.trim() === first.trim() && !rest.some(Boolean);
  if (lacksIndent && filledLines(newLines).length > 1) {
    if (indentOf(first)) return rewriteLines(draft, match.start.line, oldLines, newLines, false);
    if (fallsOutOfBlock(newLines, skipped)) return { reason: 'indentation' };
  }
  const startsLine = isBlank(skipped);
  const newText = newLines.join('\n');
  const followsText = match.end.line < draft.length - 1 || draft.at(-1)?.text !== '';
  const lostLineBreak = startsLine && followsText && rest.at(-1) === '' && newLines.at(-1) !== '';
  const meansToJoin = newText.trimEnd() === oldLines.join('\n').trimEnd();
  return rewriteText(draft, match, lostLineBreak && !meansToJoin ? `${newText}\n` : newText);
}

/** Whether the second line, taken as it is, would stand left of where the first one leaves off. */
function fallsOutOfBlock([first = '', second = '']: string[], indent: string): boolean {
  if (isBlank(second) || CLOSES_BLOCK.test(second)) return false;
  return indentOf(second).length < indent.length + (/[{:]\s*$/.test(first) ? 1 : 0);
}

function rewriteText(
  draft: DraftLine[],
  { start, end }: EditMatch,
  newText: string,
): DraftLine[] | EditProblem {
  const old = draft.slice(start.line, end.line + 1);
  const [first, last] = [old[0], old.at(-1)];
  if (!first || !last) throw new Error('A match lies outside its draft.');
  const shown = (first.shown.slice(0, start.character) + newText + last.shown.slice(end.character)).split(
    '\n',
  );
  const before = first.text.slice(0, realOffset(first, start.character));
  const after = last.text.slice(realOffset(last, end.character));
  const texts = (before + newText + after).split('\n');
  const cutsMask = [realOffset(first, start.character), realOffset(last, end.character)].some(Number.isNaN);
  if (cutsMask) return { reason: 'masked-secret' };
  const written = texts.map((text, index) => ({ text, shown: shown[index] ?? '' }));
  const oldShown = old.map((line) => line.shown);
  return splice(draft, start.line, oldShown, shown, written);
}

/** Where an offset in the masked line is in the real one; NaN inside a mask or between two. */
function realOffset({ text, shown }: DraftLine, offset: number): number {
  if (text === shown || offset <= shown.indexOf(MASK)) return offset;
  return offset >= shown.lastIndexOf(MASK) + MASK.length ? text.length - (shown.length - offset) : NaN;
}

function rewriteLines(
  draft: DraftLine[],
  at: number,
  oldLines: string[],
  newLines: string[],
  wholeLines: boolean,
): DraftLine[] | EditProblem {
  const [from, to] = [filledLines(oldLines), filledLines(newLines)];
  const file = draft.map(({ text }) => text);
  const written = fitIndentation(from, to, file, at).map((text) =>
    text === undefined ? undefined : { text, shown: text },
  );
  const result = splice(draft, at, from, to, written);
  if (!Array.isArray(result)) return result;
  if (result.length === 0) return [{ text: '', shown: '' }];

  // Only a diff says on purpose that the file's last line break comes or goes.
  const [hadBreak, hasBreak] = [oldLines.at(-1) === '', newLines.at(-1) === ''];
  const linesAfter = file.slice(at + from.length);
  if (!wholeLines || hadBreak === hasBreak || to.length === 0) return result;
  if (hasBreak) return linesAfter.length === 0 ? [...result, { text: '', shown: '' }] : result;
  return linesAfter.length === 1 && linesAfter[0] === '' ? result.slice(0, -1) : result;
}

/** Where `from` and `to` differ, the draft's lines from `at` give way to those of `written`. */
function splice(
  draft: DraftLine[],
  at: number,
  from: string[],
  to: string[],
  written: (DraftLine | undefined)[],
): DraftLine[] | EditProblem {
  const parts: DraftLine[][] = [];
  let copied = 0;
  for (const { oldStart, oldEnd, newStart, newEnd } of diffLines(from, to)) {
    const added = written.slice(newStart, newEnd);
    if (!added.every((line) => line !== undefined)) return { reason: 'indentation' };
    if (writesMask(draft, draft.slice(at + oldStart, at + oldEnd), added)) return { reason: 'masked-secret' };
    parts.push(draft.slice(copied, at + oldStart), added);
    copied = at + oldEnd;
  }
  return [...parts, draft.slice(copied)].flat();
}

/** The mask is ordinary text only in a file that already has it as such, and only away from secrets. */
function writesMask(draft: DraftLine[], removed: DraftLine[], added: DraftLine[]): boolean {
  const hasMask = ({ text }: DraftLine): boolean => text.includes(MASK);
  const hasSecret = ({ text, shown }: DraftLine): boolean => text !== shown;
  if (!added.some(hasMask)) return false;
  if (removed.some(hasSecret)) return true;
  return !removed.some(hasMask) && (!draft.some(hasMask) || draft.some(hasSecret));
}
