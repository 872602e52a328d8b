/** Finding a line that stands for code that was left out, such as "// ... rest unchanged". */
import { isBlank } from '../text';
import { indentOf } from './lines';

const MAX_MARKER_LENGTH = 160;
const COMMENT =
  /^(?:\{?\/\*+|\/\/+|#+|<!--|<#|--|;+|%+|\(\*|\{-|\{#|'\s|rem\s)\s*(.*?)\s*(?:\*\/\}?|-->|#>|\*\)|-\}|#\})?$/i;
const TRAILING_COMMENT = /\s(?:\/\/|#)\s(.*)$|\/\*(.*?)\*\/|<!--(.*?)-->/;
const STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/g;
const DOTS = String.raw`(?:\.{3,}|\. \. \.|[…⋯⋮]+)`;
const ONLY_DOTS = new RegExp(String.raw`^[[(<]?\s*${DOTS}\s*[\])>]?[,;]?$`);
const OPENS_WITH_DOTS = new RegExp(String.raw`^[[(<]?\s*${DOTS}`);
const ENDS_WITH_DOTS = new RegExp(String.raw`${DOTS}\s*[\])>]?$`);
/** Words after the dots, which spread syntax does not have. */
const DOTS_AND_WORDS = new RegExp(
  String.raw`^${DOTS}(?:\s*\(?\p{L}+(?: [\p{L}\d]+)+\)?\s*${DOTS}?| .*${DOTS})$`,
  'u',
);

const CODE =
  '(?:code|file|class|function|method|component|module|implementation|logic|import|content|config(?:uration)?|' +
  'body|test|route|field|prop|properties|style|line|setting|handler|case|rule|option|dependencies|member)(?:e?s)?';
const OTHER = '(?:existing|previous|original|remaining|other|more|old|current|same)';
const SAME = '(?:unchanged|unmodified|untouched|the same|as (?:before|above|is|it was|they are))';
const NAMES_THE_REST = new RegExp(`^(?:the |your |all )?(?:${OTHER}|rest|etc|and so on)\\b`, 'i');
const SAYS_OMITTED = new RegExp(
  [
    `^(?:the )?(?:rest|remainder)(?: of (?:the |your |this )?(?:\\w+ ){0,2}${CODE})?(?: (?:goes )?here)?$`,
    `^(?:keep |leave )?(?:the |your |all )?${OTHER} (?:\\w+ ){0,2}${CODE}(?: (?:go|goes) here| here| above| below| continues?)$`,
    `^(?:keep |leave )?(?:the |your |all )?(?:existing|previous|remaining) (?:\\w+ )?${CODE}$`,
    `^(?:keep |leave )?(?:the |your |all )?(?:(?:rest|everything|${OTHER})(?: \\S+){0,5}|(?:\\w+ )?${CODE})[,:]? (?:(?:is|are|remains?|stays?) )?\\(?${SAME}$`,
    `^(?:(?:remains?|stays?) )?(?:same )?${SAME}(?: ${CODE})?(?: above| below| from here)?$`,
    `^(?:no (?:other |further )?changes(?: here| below| above| needed)?|snip(?:ped)?|omitted|elided)$`,
    `\\bfor brevity\\b|\\b${CODE} (?:omitted|elided|not shown)$`,
    '(?:其余|其他|其它|原有|现有).{0,12}(?:不变|省略)|(?:代码|此处)省略|^省略$|以下(?:省略|同じ|略)|変更なし|既存のコード|(?:기존|나머지) 코드',
    '^(?:(?:el|o|le|der) )?(?:rest[eo]?|restlicher) .{0,30}(?:sin cambios|igual|inalterado|inchangée?|unverändert|invariato)$',
    '^(?:resto del código|resto do código|reste du code|restlicher code)$|^остальн.{0,30}(?:код|без изменений)$',
  ].join('|'),
  'i',
);

const PROSE_FILE = /(?:^|\.)(?:md|mdx|markdown|rst|txt|text|adoc)$/i;
const PYTHON_FILE = /(?:^|\.)(?:py|pyi|python)$/i;
const YAML_FILE = /(?:^|\.)ya?ml$/i;
const LUA_FILE = /(?:^|\.)luau?$/i;
/** Here dots are never an item of a list, as they are in C, Go or Python. */
const NO_DOTS_ITEM_FILE =
  /(?:^|\.)(?:[cm]?[jt]sx?|(?:java|type)script|jsonc?|java|cs|kt|dart|s?css|vue|svelte)$/i;

/** `language` is a path or a language's name. A line that is among the `known` ones is the file's own. */
export function findOmission(lines: string[], language: string, known: string[] = []): string | undefined {
  const own = new Set(known.map((line) => line.trim()));
  return lines.find((line, index) => !own.has(line.trim()) && isMarker(lines, index, language))?.trim();
}

function isMarker(lines: string[], index: number, language: string): boolean {
  const line = lines[index]?.trim() ?? '';
  if (line === '' || line.length > MAX_MARKER_LENGTH) return false;
  const isProse = PROSE_FILE.test(language);
  if (ONLY_DOTS.test(line)) return !areDotsCode(lines, index, language);
  const comment = isProse && line.startsWith('#') ? undefined : COMMENT.exec(line)?.[1];
  if (comment !== undefined) return OPENS_WITH_DOTS.test(comment) || saysOmitted(comment);
  if (DOTS_AND_WORDS.test(line) && !/\b(?:as|in|satisfies|await|new|pass|return|import)\b/.test(line))
    return true;
  // In prose, and as spread syntax ("...rest") or a list ("[rest]"), one word is no marker.
  if (/^(?:\.{3} |…|[[(<](?=.* ))/.test(line) && saysOmitted(line)) return true;
  if (isProse || line.startsWith('*')) return false;

  const withoutStrings = line.replace(STRING, '""');
  const trailing = TRAILING_COMMENT.exec(withoutStrings);
  const remark = trailing?.slice(1).join('').trim() ?? '';
  const code = withoutStrings.slice(0, trailing?.index).trim();
  const standsForBody = /[{[(]$|^(?:pass|\.{3})$/.test(code);
  if (standsForBody && trailing?.[1] === undefined && ONLY_DOTS.test(remark)) return true;
  if ((OPENS_WITH_DOTS.test(remark) || /^(?:pass|\.{3})$|\{$/.test(code)) && saysOmitted(remark)) return true;
  if (/\{\s*(?:\.{3}|…)\s*\}/.test(code)) return !LUA_FILE.test(language) && !PYTHON_FILE.test(language);
  return NO_DOTS_ITEM_FILE.test(language) && /[,:=([{]\s*(?:\.{3}|…)\s*(?:[,;)\]}]|$)/.test(code);
}

function saysOmitted(remark: string): boolean {
  const words = remark.replace(/^[\s.…([<*=-]+|[\s.。…)\]>*=-]+$/g, '');
  const hasDots = OPENS_WITH_DOTS.test(remark) || ENDS_WITH_DOTS.test(remark);
  return SAYS_OMITTED.test(words) || (hasDots && NAMES_THE_REST.test(words));
}

function areDotsCode(lines: string[], index: number, language: string): boolean {
  const line = lines[index] ?? '';
  if (line.trim() !== '...') return false;
  const above = lines.findLast((other, at) => at < index && !isBlank(other));
  const below = lines.find((other, at) => at > index && !isBlank(other));
  if (YAML_FILE.test(language))
    return line === '...' && (below ?? '---').startsWith('---') && lines.includes('---');
  if (!PYTHON_FILE.test(language) || above === undefined) return false;
  if (/^\s*(?:>>>|\.{3} )|^Traceback|^\s+Traceback/.test(above)) return true;
  // Python's dots are a body only where they are all of it.
  const isFirst = /(?::|"""|''')\s*(?:#.*)?$/.test(above);
  return isFirst && indentOf(line) !== '' && indentOf(below ?? '').length < indentOf(line).length;
}
