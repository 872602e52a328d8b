/**
 * Fitting an edit's indentation to the file's. Every conversion that explains the matched lines is tried,
 * and a new line is indented only when they all agree.
 */
import { isBlank } from '../text';
import { indentOf } from './lines';

/** From an indentation in the edit to one in the file, if there is one. */
type Convert = (indent: string) => string | undefined;

/** Without units it only shifts. */
interface Conversion {
  convert: Convert;
  editUnit?: string;
}

/** What a line adds to the indentation of the one above it, and what kind of line that one is. */
interface IndentStep {
  after: 'block' | 'bracket' | 'list item' | 'other';
  indent: string;
}

const UNITS = ['\t', '  ', '   ', '    ', '        '];
const SETTLED_SHARE = 0.9;
const MANY_STEPS = 3;
const CONTINUES_COMMENT = /^\s* \*(?:\/|$| )/;

/**
 * `oldLines` matched the lines of `file` from `at`. Gives `newLines` as the file would indent them, with
 * `undefined` for each line of which that is not certain.
 */
export function fitIndentation(
  oldLines: string[],
  newLines: string[],
  file: string[],
  at: number,
): (string | undefined)[] {
  const pairs = oldLines.flatMap((line, offset): [string, string][] =>
    isBlank(line) ? [] : [[indentOf(line), indentOf(file[at + offset] ?? '')]],
  );
  const isSame = pairs.every(([from, to]) => from === to);
  if (isSame && pairs.some(([from]) => from !== '' && from !== ' ')) return newLines;
  const [editSteps, fileSteps] = [stepsOf(newLines), stepsOf(file)];
  if (isSame && isInFilesUnit(editSteps, fileSteps)) return newLines;

  const conversions = isSame
    ? conversionByBlocks(editSteps, fileSteps)
    : conversionsFor(pairs, editSteps, fileSteps);
  const known = new Set(pairs.map(([from]) => from));
  const mixesUnits = file.some((line) => /^\t+ +[^\s*]/.test(line));
  return newLines.map((line, index) => {
    const indent = indentOf(line);
    if (line === '' || (isSame && indent === '')) return line;
    const [result, ...others] = new Set(conversions.map(({ convert }) => convert(indent)));
    const isAgreed = result !== undefined && others.length === 0;
    if (isBlank(line)) return isAgreed ? result : '';
    const hasLevel = ({ editUnit }: Conversion): boolean =>
      editUnit === undefined || !mayBeAligned(newLines, index, editUnit, mixesUnits);
    const isCertain = isAgreed && (known.has(indent) || conversions.every(hasLevel));
    return isCertain ? result + line.slice(indent.length) : undefined;
  });
}

/** For lines whose context shows no indentation. */
function isInFilesUnit(editSteps: IndentStep[], fileSteps: IndentStep[]): boolean {
  if (editSteps.length === 0) return true;
  // The first block of a file sets its unit.
  if (fileSteps.length === 0) return editSteps.some(({ after }) => after === 'block');
  const [own, usual] = [usualStep(editSteps, 'block'), usualStep(fileSteps, 'block')];
  if (own !== undefined && usual !== undefined) return own === usual;
  // Lists and continued lines are indented less evenly than blocks, so the usual step is not enough.
  return editSteps.every(({ after, indent }) => {
    const alike = fileSteps.filter((step) => step.after === after);
    const leastCount = alike.length > 0 && after !== 'other' ? 1 : MANY_STEPS;
    return indent === settledStep(alike.length > 0 ? alike : fileSteps, leastCount);
  });
}

/** None unless every step of the edit is one unit, and the file's blocks nearly all have another. */
function conversionByBlocks(editSteps: IndentStep[], fileSteps: IndentStep[]): Conversion[] {
  const editUnit = usualStep(editSteps, 'block');
  const fileUnit = settledStep(
    fileSteps.filter(({ after }) => after === 'block'),
    1,
  );
  if (!editUnit || !fileUnit || editSteps.some(({ indent }) => indent !== editUnit)) return [];
  return UNITS.includes(editUnit) && UNITS.includes(fileUnit)
    ? [{ convert: rescale(editUnit, fileUnit, '', ''), editUnit }]
    : [];
}

function settledStep(steps: IndentStep[], leastCount: number): string | undefined {
  const usual = usualStep(steps);
  const count = steps.filter(({ indent }) => indent === usual).length;
  return count >= leastCount && count >= SETTLED_SHARE * steps.length ? usual : undefined;
}

function conversionsFor(
  pairs: [string, string][],
  editSteps: IndentStep[],
  fileSteps: IndentStep[],
): Conversion[] {
  const [from = '', to = ''] = pairs[0] ?? [];
  const explains = ({ convert }: Conversion): boolean => pairs.every(([a, b]) => convert(a) === b);
  const shifted = { convert: shift(from, to) };
  const hasDepths = pairs.some(([other]) => other !== from);
  if (hasDepths && explains(shifted)) return [shifted];

  const rescaledTo = (fileUnit: string): Required<Conversion>[] => {
    const all = UNITS.filter((editUnit) => editUnit !== fileUnit)
      .map((editUnit) => ({ convert: rescale(editUnit, fileUnit, from, to), editUnit }))
      .filter(explains);
    const even = all.filter(({ editUnit }) => pairs.every(([a]) => a.length % editUnit.length === 0));
    return even.length > 0 ? even : all;
  };
  const fileUnit = usualStep(fileSteps, 'block') ?? usualStep(fileSteps) ?? to;
  const rescaled = UNITS.includes(fileUnit) ? rescaledTo(fileUnit) : [];
  if (hasDepths) return rescaled.length > 0 ? rescaled : UNITS.flatMap(rescaledTo);

  // One depth shows no unit, so the steps of the new lines must tell it. Only a block's step rules another unit out.
  const keepsSteps = agreesWithFile(editSteps, fileSteps);
  const onlyScaled = UNITS.flatMap(rescaledTo).filter(({ convert }) => from !== '' && convert('') === '');
  const blockStep = usualStep(editSteps, 'block');
  if (keepsSteps) return blockStep === fileUnit ? [shifted] : [shifted, ...onlyScaled];
  const fitting = rescaled.filter(({ editUnit }) => editUnit === blockStep);
  if (fitting.length > 0) return fitting;
  return [shifted, ...onlyScaled, ...(fileSteps.length > 0 ? rescaled : [])];
}

/** Whether the edit's steps are those of the file. `undefined` if nothing can be compared. */
function agreesWithFile(editSteps: IndentStep[], fileSteps: IndentStep[]): boolean | undefined {
  const compare = (after?: IndentStep['after']): boolean | undefined => {
    const [own, usual] = [usualStep(editSteps, after), usualStep(fileSteps, after)];
    return own === undefined || usual === undefined ? undefined : own === usual;
  };
  return compare('block') ?? compare('list item') ?? compare('bracket') ?? compare();
}

/** Swaps what `from` and `to` do not have in common. */
function shift(from: string, to: string): Convert {
  let shared = 0;
  while (shared < from.length && from.at(-1 - shared) === to.at(-1 - shared)) shared++;
  const [removed, added] = [from.slice(0, from.length - shared), to.slice(0, to.length - shared)];
  return (indent) => {
    if (!indent.startsWith(removed)) return undefined;
    const rest = indent.slice(removed.length);
    return added.endsWith(' ') && rest.startsWith('\t') ? undefined : added + rest;
  };
}

function rescale(editUnit: string, fileUnit: string, from: string, to: string): Convert {
  const offset = levelsIn(to, fileUnit) - levelsIn(from, editUnit);
  return (indent) => {
    const levels = levelsIn(indent, editUnit);
    const rest = indent.slice(levels * editUnit.length);
    if (levels + offset < 0 || rest.includes('\t')) return undefined;
    return fileUnit.repeat(levels + offset) + rest;
  };
}

function levelsIn(indent: string, unit: string): number {
  let levels = 0;
  while (indent.startsWith(unit, levels * unit.length)) levels++;
  return levels;
}

/** A line that is aligned with something above it has no level, so it cannot be converted to another unit. */
function mayBeAligned(lines: string[], index: number, unit: string, fileMixesUnits: boolean): boolean {
  const line = lines[index] ?? '';
  if (CONTINUES_COMMENT.test(line)) return false;
  const above = lines.findLast((other, at) => at < index && !isBlank(other)) ?? line;
  const indent = indentOf(line);
  const step = indent.length - indentOf(above).length;
  if (step > 0 && fileMixesUnits && kindOf(above) !== 'block') return true;
  return step > 2 * unit.length || indent !== unit.repeat(levelsIn(indent, unit));
}

function stepsOf(lines: string[]): IndentStep[] {
  const steps: IndentStep[] = [];
  let above: string | undefined;
  let isInComment = false;
  for (const line of lines) {
    if (isBlank(line)) continue;
    // A star that stands one space further in goes on with a comment. Elsewhere it begins a list item.
    isInComment =
      CONTINUES_COMMENT.test(line) && (isInComment || above === undefined || above.includes('/*'));
    if (isInComment) continue;
    const [outer, inner] = [indentOf(above ?? line), indentOf(line)];
    if (inner.length > outer.length && inner.startsWith(outer)) {
      steps.push({ after: kindOf(above ?? ''), indent: inner.slice(outer.length) });
    }
    above = line;
  }
  return steps;
}

function kindOf(line: string): IndentStep['after'] {
  if (/^\s*[-*+] /.test(line)) return 'list item';
  if (/[{:]\s*$/.test(line)) return 'block';
  return /[([]\s*$/.test(line) ? 'bracket' : 'other';
}

function usualStep(steps: IndentStep[], after?: IndentStep['after']): string | undefined {
  const counts = new Map<string, number>();
  for (const step of steps) {
    if (!after || step.after === after) counts.set(step.indent, (counts.get(step.indent) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}
