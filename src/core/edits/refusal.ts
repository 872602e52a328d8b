/** Why an edit is not placed, and the words for it. */
import { excerpt } from '../text';

/** Line numbers are from 1. */
export type EditProblem =
  | { reason: 'missing'; nearest: { line: number; text: string }[] }
  | { reason: 'ambiguous'; lines: number[] }
  /** `line` is where the new text is, if the old text is nowhere. */
  | { reason: 'already-applied'; line?: number }
  | { reason: 'omits-code' | 'bad-diff'; detail: string }
  | {
      reason:
        | 'outdated'
        | 'overlapping'
        | 'file-exists'
        | 'no-file'
        | 'no-change'
        | 'masked-secret'
        | 'indentation'
        | 'no-context'
        | 'drops-lines';
    };

export type EditRefusal = EditProblem & { forModel: string; forUser: string };

const MAX_LISTED_LINES = 10;
const MAX_QUOTE_LENGTH = 80;

export function refuse(path: string, problem: EditProblem): EditRefusal {
  const [forUser, advice] = wordsFor(path, problem);
  return { ...problem, forUser, forModel: `${forUser} ${advice}` };
}

/** What is wrong, and what the model can do about it. */
function wordsFor(path: string, problem: EditProblem): [string, string] {
  switch (problem.reason) {
    case 'missing': {
      const lines = problem.nearest.map(({ line, text }) => `\n${line}\t${text}`).join('');
      const odd = /(?![\t ])[\p{Zs}\p{Cf}]/u
        .exec(lines)?.[0]
        .codePointAt(0)
        ?.toString(16)
        .toUpperCase()
        .padStart(4, '0');
      const hint = odd
        ? `They have the character U+${odd}, which looks like a space or like nothing. Quote it, or quote only what stands beside it.`
        : '';
      return [
        `The text to replace is not in ${path}.`,
        lines
          ? `Copy it exactly, without line numbers. The nearest lines are:${lines}${hint && `\n${hint}`}`
          : 'Read the file again.',
      ];
    }
    case 'ambiguous':
      return [
        `The text to replace is in ${path} more than once, at ${listLines(problem.lines)}.`,
        'Include enough of the lines around it to tell the places apart, or set replace_all.',
      ];
    case 'omits-code':
      return [
        `The change to ${path} leaves out code: "${excerpt(problem.detail, MAX_QUOTE_LENGTH)}".`,
        'Give only the lines that change, in full, with one edit for each place.',
      ];
    case 'bad-diff':
      return [
        `The diff cannot be applied: ${problem.detail}.`,
        'Give the file and its exact old and new text.',
      ];
    case 'outdated':
      return [`${path} has changed at that place since the edit was proposed.`, 'Read the file again.'];
    case 'overlapping':
      return [`Two edits change the same text of ${path}.`, 'Join them into one edit.'];
    case 'file-exists':
      return [`${path} already exists.`, 'To change it, give the text to replace.'];
    case 'no-file':
      return [`There is no file ${path}.`, 'Check the path. To create the file, leave the old text empty.'];
    case 'already-applied':
      return [
        `${path} already has this change.`,
        problem.line === undefined
          ? 'Do not propose it again.'
          : `The old text is not there, and the new text is at line ${problem.line}. If you meant another place, read the file again.`,
      ];
    case 'no-change':
      return [`The edit changes nothing in ${path}.`, 'The new text must differ from the old.'];
    case 'masked-secret':
      return [
        `The edit would write the mask of a secret into ${path}, in place of the real value.`,
        'Leave the masked value out of both texts, or tell the user what to change.',
      ];
    case 'indentation':
      return [
        `It is not certain how the new lines should be indented in ${path}.`,
        "Give both texts as whole lines with the file's own indentation, and include an indented line.",
      ];
    case 'no-context':
      return [`It is not certain where in ${path} the code belongs.`, 'Give the exact old and new text.'];
    case 'drops-lines':
      return [
        `The block lacks lines that ${path} has, and it is not certain that they should go.`,
        'Give the exact old and new text.',
      ];
  }
}

function listLines(lines: number[]): string {
  const distinct = [...new Set(lines)];
  const more = distinct.length > MAX_LISTED_LINES ? ' and others' : '';
  return `line${distinct.length > 1 ? 's' : ''} ${distinct.slice(0, MAX_LISTED_LINES).join(', ')}${more}`;
}
