/** Reading a unified diff as edits. Its line numbers and counts are often wrong, so only its lines are believed. */
import { isBlank } from '../../text';
import type { Edit } from '../edit';
import { withoutByteOrderMark } from '../lines';
import { type EditRefusal, refuse } from '../refusal';

interface Section {
  /** `undefined` where the diff names none. */
  oldPath?: string;
  path?: string;
  hunks: string[][];
}

const NO_FILE = '/dev/null';
const GIT_HEADER = /^(?:diff |index [\da-f]+\.\.|Index: |={20}|new file mode |(?:dis)?similarity index )/;
const NOT_TEXT_CHANGE =
  /^(?:rename from |copy from |deleted file mode |old mode |Binary files |GIT binary patch)/;
const BACKUP_ENDING = /\.(?:orig|old|bak)$/;
/** A hunk that starts from no lines at all. */
const FROM_NOTHING = /^@@ -0,0 /;

export function looksLikeDiff(lines: string[]): boolean {
  const start = lines.findIndex((line) => !isBlank(line));
  return /^(?:diff --git |@@ -\d)/.test(lines[start] ?? '') || isFileHeader(lines, start);
}

/** `fallbackPath` is for a diff that has no header. */
export function readDiff(lines: string[], fallbackPath: string | undefined): Edit[] | EditRefusal {
  const bad = (detail: string): EditRefusal => refuse('', { reason: 'bad-diff', detail });
  if (lines.some((line) => NOT_TEXT_CHANGE.test(line))) {
    return bad('it renames or deletes a file, or changes more than text');
  }
  const edits: Edit[] = [];
  for (const { oldPath, path = fallbackPath, hunks } of sectionsOf(lines)) {
    if (hunks.flat().every(isBlank) && oldPath !== NO_FILE) continue;
    if (!path) return bad('it does not name its file');
    if (path === NO_FILE) return bad(`it deletes ${oldPath}`);
    if (oldPath && oldPath !== NO_FILE && ![oldPath, oldPath.replace(BACKUP_ENDING, '')].includes(path)) {
      return bad(`it renames ${oldPath}`);
    }
    const gap = hunks.flat().find((line) => /^(?:\/\/|#)?\s*(?:\.{3}|…)/.test(line) && !/^\s/.test(line));
    if (gap) return refuse(path, { reason: 'omits-code', detail: gap });
    const isNew =
      oldPath === NO_FILE || (hunks.flat().some((line) => FROM_NOTHING.test(line)) && isAllAdded(hunks));
    for (const hunk of isNew ? [hunks.flat()] : hunks) {
      const { oldText, newText } = textsOf(hunk, isNew);
      if (isNew && oldText !== '') return bad(`it creates ${path} and also changes lines of it`);
      if (oldText === newText && !isNew) continue;
      if (isBlank(oldText) && !isNew) return refuse(path, { reason: 'no-context' });
      edits.push({ path, oldText, newText, wholeLines: true });
    }
  }
  return edits.length > 0 ? edits : bad('it changes no line');
}

function isAllAdded(hunks: string[][]): boolean {
  return hunks.flat().every((line) => /^(?:$|[+\\]|@@)/.test(line));
}

/** A removed "-- a" above an added "++ b" looks the same, but no hunk follows it. */
function isFileHeader(lines: string[], at: number): boolean {
  if (!lines[at]?.startsWith('--- ') || !lines[at + 1]?.startsWith('+++ ')) return false;
  const isInHunk = lines.slice(0, at).some((line) => line.startsWith('@@'));
  return !isInHunk || /^@@/.test(lines[at + 2] ?? '') || /^\+\+\+ b\//.test(lines[at + 1] ?? '');
}

function sectionsOf(lines: string[]): Section[] {
  let hunk: string[] = [];
  let section: Section = { hunks: [hunk] };
  const sections = [section];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    if (isFileHeader(lines, at)) {
      hunk = [];
      section = { ...pathsOf(line, lines[++at] ?? ''), hunks: [hunk] };
      sections.push(section);
    } else if (line.startsWith('diff --git ')) {
      const path = /^diff --git a\/(.+) b\/\1$/.exec(line)?.[1];
      const oldPath = lines[at + 1]?.startsWith('new file mode ') ? NO_FILE : undefined;
      hunk = [];
      section = { oldPath, path, hunks: [hunk] };
      // Its own header usually follows, and then opens the section.
      const next = lines.findIndex(
        (other, index) => index > at && (/^diff /.test(other) || !GIT_HEADER.test(other)),
      );
      if (!isFileHeader(lines, next)) sections.push(section);
    } else if (line.startsWith('@@')) {
      hunk = [line];
      section.hunks.push(hunk);
    } else if (!GIT_HEADER.test(line)) {
      hunk.push(line);
    }
  }
  return sections;
}

function pathsOf(oldHeader: string, newHeader: string): { oldPath: string; path: string } {
  const [oldPath, path] = [pathIn(oldHeader), pathIn(newHeader)];
  // "a/x" on both sides is a folder named a.
  const hasPrefixes =
    (oldPath === NO_FILE || oldPath.startsWith('a/')) && (path === NO_FILE || path.startsWith('b/'));
  const bare = (name: string): string => (hasPrefixes && name !== NO_FILE ? name.slice(2) : name);
  return { oldPath: bare(oldPath), path: bare(path) };
}

/** A tab may be followed by a date. Git quotes an unusual name, and writes its bytes in octal. */
function pathIn(header: string): string {
  const name = header.slice(4).split('\t')[0]?.trim() ?? '';
  if (!/^".*"$/.test(name)) return name;
  const encoded = name
    .slice(1, -1)
    .replaceAll('%', '%25')
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? `%${parseInt(code, 8).toString(16)}` : code,
    );
  try {
    return decodeURIComponent(encoded);
  } catch {
    return name;
  }
}

function textsOf(hunk: string[], isNew: boolean): { oldText: string; newText: string } {
  // An empty line at the end may only set the next hunk apart.
  const lines = hunk.slice(0, hunk.findLastIndex(Boolean) + 1).filter((line) => !line.startsWith('@@'));
  let [oldText, newText] = ['', ''];
  for (const [index, line] of lines.entries()) {
    if (line.startsWith('\\ ')) continue;
    const sign = /^[-+ ]/.exec(line)?.[0] ?? '';
    const end = lines[index + 1]?.startsWith('\\ ') ? '' : '\n';
    const text = withoutByteOrderMark(line.slice(sign.length)) + end;
    if (sign !== '+' && !(isNew && line === '')) oldText += text;
    if (sign !== '-') newText += text;
  }
  return { oldText, newText };
}
