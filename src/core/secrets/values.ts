/** Judging the value beside a telling name. Each function gives the part that is secret, or nothing. */
import { isPlaceholder, looksRandom } from './placeholders';

const MIN_PASSWORD_LENGTH = 4;
const MIN_BARE_PASSWORD_LENGTH = 6;
const MIN_TOKEN_LENGTH = 16;

/** What documentation writes where a password would be. */
const STOCK_PASSWORD =
  /^(?:(?:my|the|db|user|some|test|new|old)[_-]?)?(?:secret[_-]?)?(?:pass(?:word|wd)?|pwd|secret)\d?$/i;
/** A variable, a field or a message's key that is about a password. */
const NAMES_A_PASSWORD = /^[a-z_.:-]*(?:pass|pwd|secret|credential)[a-z_.:-]*\d?$/i;
const TYPE_OR_STATE =
  /^(?:str|string|text|bool|boolean|true|false|null|none|nil|undefined|required|optional|hidden|unknown|disabled|enabled|test|testing|user|username|empty|value|(?:u?int|float|utf|sha|base|bytes|argon|pbkdf|varchar)-?\d+[a-z]*)$/i;
const EXPRESSION = /^[!&*@$]?[a-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[a-z_$])|^[([{<\\=]/i;
const CALL_OR_MEMBER = /^[\w.]+[([](?:.*[)\]],?)?$|^[a-z_]+(?:\.[a-z_]+)+,?$|^=/i;
const CONSTANT = /^[A-Z]+(?:_[A-Z\d]+)+$/;
const VERSION = /^[~^]\d+\./;
const PATH_OR_ADDRESS = /^(?:\.{0,2}\/[\w.-]+\/|\.{1,2}\/|~\/|[a-z]:\\|[a-z]+:\/\/)/i;

export function unlessPlaceholder(value: string): string | undefined {
  return isPlaceholder(value) ? undefined : value;
}

export function password(value: string): string | undefined {
  const standsIn = isPlaceholder(value) || STOCK_PASSWORD.test(value) || TYPE_OR_STATE.test(value);
  const isPossible = value.length >= MIN_PASSWORD_LENGTH && /[a-z\d]/i.test(value);
  return isPossible && !standsIn && !PATH_OR_ADDRESS.test(value) ? value : undefined;
}

/** `password: "..."`. Labels and messages are quoted too, so words alone count only under a constant's name. */
export function quotedPassword(value: string, match: RegExpExecArray): string | undefined {
  const { name = '' } = match.groups ?? {};
  if (VERSION.test(value) || (NAMES_A_PASSWORD.test(value) && /pass|[_.:]/i.test(value))) return undefined;
  if (/\s/.test(value)) {
    const isPhrase =
      /^[a-z\d]+(?: [a-z\d]+){3,}$/.test(value) && !/\b(?:pass|the|your|is|must|to)/.test(value);
    return isPhrase ? password(value) : undefined;
  }
  const isOneWord = /^[a-z]{8,}$/.test(value) || (/^[a-z]+$/i.test(value) && name === name.toUpperCase());
  return isOneWord || isUnlikeAWord(value) ? password(value) : undefined;
}

/** `DB_PASSWORD=...` or `password: ...`, where code would have a variable, a type or a call. */
export function barePassword(found: string, match: RegExpExecArray): string | undefined {
  const { name = '', sign = '' } = match.groups ?? {};
  const value = withoutClosingMarks(found);
  const isCapitals = name === name.toUpperCase();
  if (CONSTANT.test(value)) return undefined;
  if (isCapitals && sign === '=') return CALL_OR_MEMBER.test(found) ? undefined : password(value);
  const isCode =
    EXPRESSION.test(found) ||
    NAMES_A_PASSWORD.test(value) ||
    /\(|=[^=]|,[\w$]+:/.test(value) ||
    (/^\d+$/.test(value) && sign.includes(' ='));
  const isYamlWord = isCapitals && sign === ': ' && /^[a-z]+$/.test(found);
  const isLikely = value.length >= MIN_BARE_PASSWORD_LENGTH && (isYamlWord || isUnlikeAWord(value));
  return isLikely && !isCode ? password(value) : undefined;
}

/** "My password is ...", which more often goes on with "wrong" or "stored". */
export function spokenPassword(found: string): string | undefined {
  const quoted = /^["'`“‘](.+)["'`”’]/.exec(found)?.[1];
  if (quoted) return EXPRESSION.test(quoted) ? undefined : password(quoted);
  const value = withoutClosingMarks(found);
  const isWord = !isUnlikeAWord(value.replace(/[!?*]{1,3}$/, '')) || /^\d+(?:-\w+|\+)$/.test(value);
  return isWord || EXPRESSION.test(value) ? undefined : password(value);
}

export function token(value: string, match: RegExpExecArray): string | undefined {
  const isPossible = value.length >= MIN_TOKEN_LENGTH && !PATH_OR_ADDRESS.test(value);
  const isCalled = match.input[match.index + match[0].length] === '(';
  return isPossible && !isCalled && looksRandom(value) && !isPlaceholder(value) ? value : undefined;
}

/** The text after a BEGIN line. Without an END line, the key goes as far as its Base64 does. */
export function privateKey(body: string, match: RegExpExecArray): string | undefined {
  const runs = [...body.matchAll(/[A-Za-z\d+/]{32,}={0,2}/g)].filter((run) => looksRandom(run[0]));
  const [first] = runs;
  const last = runs.at(-1);
  if (!first || !last) return undefined;
  const isClosed = match.input.startsWith('-----END', match.index + match[0].length);
  if (isClosed) return body.trim();
  const end = last.index + last[0].length;
  const shortLastLine = /^\s+[A-Za-z\d+/]+={1,2}/.exec(body.slice(end))?.[0] ?? '';
  return body.slice(first.index, end) + shortLastLine;
}

function isUnlikeAWord(value: string): boolean {
  return /\d|[!@#$%^&*+]/.test(value) && /^[!-~]+$/.test(value.replace(/\p{L}/gu, 'a'));
}

function withoutClosingMarks(value: string): string {
  return value.replace(/[.,;:)\]}]{1,4}$/, '');
}
