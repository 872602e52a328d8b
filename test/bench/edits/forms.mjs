/** The ways in which a model might write a commit's change. Each gives the file, the edits and the right result. */
import { readBlock } from '../../../src/core/edits/blocks/block.ts';

const crlf = (text) => text.replaceAll('\n', '\r\n');
const indentOf = (line) => /^[ \t]*/.exec(line)[0];
const mapText = (lines, change) =>
  lines.map((line) => (line[0] === '\\' || line.length === 1 ? line : line[0] + change(line.slice(1))));

/** One side of a hunk, without the lines of the other. */
function side(lines, otherSign) {
  return lines
    .map((line, index) => {
      if (line[0] === otherSign || line[0] === '\\') return '';
      return line.slice(1) + (lines[index + 1]?.[0] === '\\' ? '' : '\n');
    })
    .join('');
}

/** As a model would after being told "ambiguous", it quotes more lines until the old text is unique. */
function replacements({ path, before, hunks }) {
  const lines = before.split(/(?<=\n)/);
  return hunks.map((hunk) => {
    let [oldText, newText] = [side(hunk.lines, '+'), side(hunk.lines, '-')];
    for (
      let above = hunk.start - 2;
      above >= 0 && before.indexOf(oldText) !== before.lastIndexOf(oldText);
      above--
    ) {
      [oldText, newText] = [lines[above] + oldText, lines[above] + newText];
    }
    return { path, oldText, newText };
  });
}

/** Line numbers and counts are wrong, and blank context lines have lost their space. */
function diffEdits({ commit, path, hunks }, change = (lines) => lines, lineEnd = '\n') {
  const error = 1 + (Number.parseInt(commit.slice(6, 10), 16) % 40);
  const body = hunks.flatMap(({ start, lines }) => [
    `@@ -${start + error},${error} +${start + 2 * error},2 @@`,
    ...change(lines).map((line) => (line === ' ' ? '' : line)),
  ]);
  const block = readBlock('diff', [`--- a/${path}`, `+++ b/${path}`, ...body, ''].join(lineEnd));
  return block.edits ?? block.refusal;
}

/** Without the indentation that the hunk's lines share, or with four more spaces if they share none. */
function shifted(lines) {
  const indents = lines
    .filter((line) => line[0] !== '\\' && line.slice(1).trim())
    .map((line) => indentOf(line.slice(1)));
  let shared = indents[0] ?? '';
  while (!indents.every((indent) => indent.startsWith(shared))) shared = shared.slice(0, -1);
  return mapText(lines, (text) =>
    shared ? text.slice(text.startsWith(shared) ? shared.length : 0) : `    ${text}`,
  );
}

/** Tabs become four spaces. Spaces are halved where all come in fours, and doubled elsewhere. */
function otherUnit({ before, hunks }) {
  const count = (pattern) => before.match(pattern)?.length ?? 0;
  const texts = hunks.flatMap(({ lines }) => lines.map((line) => line.slice(1)));
  const comesInFours = (text) => /^(?: {4})*(?: ?\*|\S|$)/.test(text);
  const spaces = texts.every(comesInFours) && count(/^ {2}\S/gm) === 0 ? ['    ', '  '] : ['  ', '    '];
  const [from, to] = count(/^\t/gm) > count(/^ {2}/gm) ? ['\t', '    '] : spaces;
  const leading = new RegExp(`^(?:${from})+`);
  return (lines) =>
    mapText(lines, (text) => text.replace(leading, (run) => to.repeat(run.length / from.length)));
}

const inCrlf = ({ before, after }) => ({ before: crlf(before), after: crlf(after) });

export const FORMS = {
  'exact replacements': (change) => ({ ...change, edits: replacements(change) }),
  'exact replacements, CRLF file': (change) => ({ ...inCrlf(change), edits: replacements(change) }),
  'diff, wrong line numbers': (change) => ({ ...change, edits: diffEdits(change) }),
  'diff, CRLF file and diff': (change) => ({
    ...inCrlf(change),
    edits: diffEdits(change, undefined, '\r\n'),
  }),
  'diff, indentation shifted': (change) => ({ ...change, edits: diffEdits(change, shifted) }),
  'diff, other unit of indentation': (change) => ({
    ...change,
    edits: diffEdits(change, otherUnit(change)),
  }),
  'diff, shifted, CRLF file': (change) => ({ ...inCrlf(change), edits: diffEdits(change, shifted) }),
};
