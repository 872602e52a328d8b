/** Keeps names, paths and globs as written, where Markdown would take their `_`, `*`, `\` or `[` for markup. */
import type { StateInline } from 'markdown-it';

/** How far a word is followed to each side of a mark. */
const REACH = 200;

/** A run of one mark, and the rest of the word that holds it. */
interface NameWord {
  before: string;
  marks: string;
  after: string;
  /** `after`, and the words that follow it. */
  onward: string;
}

const IS_LITERAL: Record<string, (word: NameWord) => boolean> = {
  _: isUnderscoreInName,
  '*': isStarInName,
  '\\': isFolderSeparator,
  '[': isIndexOfCall,
};

export function takeMarksInName(state: StateInline, isSilent: boolean): boolean {
  const { src, pos, posMax } = state;
  const mark = src.charAt(pos);
  const isLiteral = IS_LITERAL[mark];
  if (!isLiteral) return false;

  let [start, runEnd] = [pos, pos + 1];
  while (mark !== '[' && runEnd < posMax && runEnd - pos < REACH && src[runEnd] === mark) runEnd++;
  let end = runEnd;
  while (pos - start < REACH && src.charCodeAt(start - 1) > 32) start--;
  while (end - runEnd < REACH && src.charCodeAt(end) > 32) end++;

  const marks = src.slice(pos, runEnd);
  const [before, after] = [src.slice(start, pos), src.slice(runEnd, end)];
  if (!isLiteral({ before, marks, after, onward: src.slice(runEnd, runEnd + REACH) })) return false;
  if (!isSilent) state.pending += marks;
  state.pos = runEnd;
  return true;
}

/** What stands between the underscores of `__init__` or `__FILE__`. `__Note__` is still bold. */
const SPECIAL_NAME = '(?:[a-z][a-zA-Z\\d_]*|[A-Z][A-Z\\d_]*)';
const OPENS_SPECIAL_NAME = new RegExp(`^${SPECIAL_NAME}__`);
const CLOSES_SPECIAL_NAME = new RegExp(`__${SPECIAL_NAME}$`);
/** What follows the underscore of `_id`, `_userName` or `_user_name`, or of the first in a list of names. */
const PRIVATE_NAME = /^(?:id|[a-z]+(?:[A-Z]|_[a-z])\w*)(?<!_)\b|^[a-z]+(?:, \w+)*(?:,|,? and|,? or) \w+_\b/;

function isUnderscoreInName({ before, marks, after, onward }: NameWord): boolean {
  if (marks === '_' && !/\w$/.test(before) && PRIVATE_NAME.test(onward)) return true;
  if (marks === '__' && (OPENS_SPECIAL_NAME.test(after) || CLOSES_SPECIAL_NAME.test(before))) return true;
  if (before.endsWith('$') && after.startsWith('.')) return true;
  const startsPart = /(?:[/\\]|[\w)]\.|::|->)$/.test(before) && /^(?:\w|\*?\.\w)/.test(after);
  const followsGlob = /(?<!\*)\*$/.test(before) && /^\w+\.[a-z]/.test(after);
  return startsPart || followsGlob || /^(?:[/\\]|\*?\.[a-z]|[a-z\d]+_\.[a-z])/.test(after);
}

function isStarInName({ before, marks, after }: NameWord): boolean {
  // In `**yes**/**no**`, the slash parts two bold words.
  if (/(?:^|[^*])[/\\]$/.test(before) && /^(?:[\w/\\]|\.\w)/.test(after)) return true;
  if (marks === '*' && isInCodeSign(before, after)) return true;
  const startsWord = !/[\p{L}\d]/u.test(before);
  if (startsWord && /^(?=[/\\]).*[/\\]\*/.test(after)) return true;
  const followsOperand = /[a-z\d)\]]$/i.test(before);
  if (marks === '**') return followsOperand && /^\d/.test(after) && !before.includes('**');
  // In `*n*th`, the star closes the one that began the word.
  if (marks !== '*' || (/^[^\w*]*\*[a-z]+$/i.test(before) && /^[a-z]+(?![\w*])/.test(after))) return false;
  return /^(?:[_-]\w+)?\.[a-z*{]/.test(after) || (followsOperand && /^[a-z\d(]/i.test(after));
}

/** The star of `COUNT(*)`, of a C comment's two ends, or of a glob's name after any folders. */
function isInCodeSign(before: string, after: string): boolean {
  if (before.endsWith('(') && after.startsWith(')')) return true;
  return before === '/' || (before === '' && /^\/\W?$/.test(after)) || /(?:^|\/)\*\*\/$/.test(before);
}

/** A backslash before a letter escapes nothing, so the word that has one is a Windows path. */
function isFolderSeparator({ before, marks, after }: NameWord): boolean {
  if (/(?:^|[^\\])\\[a-z\d]|(?:\b[a-z]:|%\w+%|^\.\.?|^~)\\(?!\\)/i.test(before + marks + after)) return true;
  if (marks.length === 2) return before === '' && /^[\w.?]/.test(after);
  // A stray backslash in an escaped name does less harm than a path that has lost its separator.
  if (marks.length === 1 && /^[^\\]*\w$/.test(before) && /^(?:_[\w-]+|\[[\w.]+\])\.[a-z]/.test(after))
    return true;
  return (
    marks.length === 1 &&
    /(?:[\p{L}\d)_]|\*\*)$/u.test(before) &&
    /^(?:[.@]\w|__\w|\*\.\w|\*\*\\)/.test(after)
  );
}

/** `handlers[0](event)` is no link. */
function isIndexOfCall({ before, after }: NameWord): boolean {
  return /[a-z\d]$/i.test(before) && /^[^\]]*\]\([^/.]*(?:\)|$)/.test(after);
}
