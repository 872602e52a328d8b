/** Finds TeX between `$`, `$$`, `\(`, `\[` or `\begin` and their closers, and tells it from prices and shell variables. */
import type { StateBlock, StateInline } from 'markdown-it';

const INLINE =
  /\$\$([^$`]+)\$\$|\$((?:\\.|[^\\$`\n])+)\$|\\\(((?:(?!\\\()[^`\n])+?)\\\)|\\\[((?:(?!\\\[)[^`\n])+?)\\\]/y;
const TEX_SIGN = /\\[a-z]|[\^=+<>]|_[{\d]|[a-z]\(/i;
const ENVIRONMENT = String.raw`(?:equation|(?:fl)?align(?:at|ed)?|gather(?:ed)?|multline|split|cases|array|[pbvBV]?matrix)\*?`;
const BLOCK_OPENER = new RegExp(String.raw`^(\$\$|\\\[|\\begin\{${ENVIRONMENT}\}(?:\{[^}]*\})?)(.*)`);

/** The token's `content` is the TeX, and its `markup` is all that was written. */
export function takeInlineMaths(state: StateInline, isSilent: boolean): boolean {
  const { src, pos } = state;
  INLINE.lastIndex = pos;
  const match = INLINE.exec(src);
  const end = INLINE.lastIndex;
  if (!match || end > state.posMax) return false;

  const [written, doubled, single, bracketed, squared] = match;
  const tex = doubled ?? single ?? bracketed ?? squared ?? '';
  const touchesName =
    /[a-z\d$]/i.test(src.charAt(pos - 1)) || /^(?:[a-z\d${(]|_\w)/i.test(src.slice(end, end + 2));
  if (bracketed === undefined && touchesName) return false;
  if (single !== undefined && !isSpacedAsMaths(single)) return false;
  // `\[1\]` is how Markdown escapes a reference.
  if (squared !== undefined && !TEX_SIGN.test(squared) && !/^ .+ $/.test(squared)) return false;
  if (!readsAsMaths(tex.trim())) return false;

  if (!isSilent) Object.assign(state.push('maths_inline', '', 0), { content: tex, markup: written });
  state.pos = end;
  return true;
}

/** In `$5 or $ 6`, the second dollar opens something. Padding is allowed on both sides of clear TeX. */
function isSpacedAsMaths(tex: string): boolean {
  return tex === tex.trim() || /^ .*(?:\\[a-z]|\^).* $/i.test(tex);
}

function readsAsMaths(tex: string): boolean {
  if (/\\[a-z]{2}/.test(tex) && !/^\w{3,}\\/.test(tex)) return true;
  const isVariable = /^(?:[A-Z][A-Z\d_]{3}|\{\w+[}:]|[?@#!*]|[a-z]{3,}(?:$|->|[:_/.]))/.test(tex);
  const isCutShort = /"|(?<![\^_])[-+/:,;=([]$|\s'$/.test(tex);
  if (isVariable || isCutShort || !/[\p{L}\d]/u.test(tex)) return false;
  const hasWords = /\s[a-z]{2}|[a-z]{2}\s|^(?:and|or|to)$|[^\P{L}\p{sc=Latn}\p{sc=Grek}]/iu.test(tex);
  return !hasWords || TEX_SIGN.test(tex);
}

/**
 * Maths on lines of its own, up to its closer or the next paragraph of prose. The first line alone decides, so that a formula
 * that is still arriving is never read as a list or a heading. One that never closes is shown as typed.
 */
export function takeMathsBlock(state: StateBlock, first: number, limit: number, isSilent: boolean): boolean {
  const lineAt = (line: number): string =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line]).trimEnd();
  const [, opener, rest = ''] = BLOCK_OPENER.exec(lineAt(first)) ?? [];
  if (!opener) return false;
  const environment = /\{.*?\}/.exec(opener)?.[0];
  const closer = environment ? `\\end${environment}` : opener === '$$' ? opener : '\\]';
  const closesAt = rest.indexOf(closer);
  if (closesAt >= 0 && closesAt < rest.length - closer.length) return false;
  const isWholeFormula = closesAt > 0 && opener === '$$' && readsAsMaths(rest.slice(0, -2).trim());
  if (rest !== '' && !isWholeFormula && !TEX_SIGN.test(rest)) return false;
  if (isSilent) return true;

  const lines = [rest];
  for (let line = first + 1; line < limit && !lines.at(-1)?.includes(closer); line++) {
    if (state.isEmpty(line)) continue;
    if ((state.sCount[line] ?? 0) < state.blkIndent) break;
    if (state.isEmpty(line - 1) && !mayContinueMaths(lineAt(line))) break;
    while (first + lines.length <= line) lines.push(lineAt(first + lines.length));
  }
  state.line = first + lines.length;

  const body = lines.join('\n');
  const [tex = '', trailing = ''] = body.split(closer);
  const isClosed = ['', '.', ','].some((mark) => body === tex + closer + mark);
  const formula = environment ? opener + tex + trailing + closer : (tex + trailing).trim();
  Object.assign(state.push(isClosed ? 'maths_block' : 'as_typed', '', 0), {
    content: isClosed ? formula : opener + body,
    map: [first, state.line],
  });
  return true;
}

/** Asked after a blank line, so that a stray `$$` does not take the rest of the reply. */
function mayContinueMaths(line: string): boolean {
  return !/^(?:#|~~~)|`/.test(line) && (TEX_SIGN.test(line) || !/\p{L}{3}/u.test(line));
}
