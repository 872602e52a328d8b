/** Judging the value beside a telling name. Each function gives the part that is secret, or nothing. */
import { isPlaceholder, looksRandom } from './placeholders';
import { isOrdinaryWord, mayBeWordPassword } from './words';

const MIN_PASSWORD_LENGTH = 4;
const MIN_BARE_PASSWORD_LENGTH = 6;
const MIN_TOKEN_LENGTH = 16;
const CONTEXT_LENGTH = 40;

const KEY_LINE = /[A-Za-z\d+/]{32,}={0,2}/g;

/** What documentation writes where a password would be. */
const STOCK_PASSWORD =
  /^(?:(?:my|the|db|user|some|test|new|old)[_-]?)?(?:secret[_-]?)?(?:pass(?:word|wd)?|pwd|secret)\d?$/i;
/** A variable, a field or a message's key that is about a password. */
const NAMES_A_PASSWORD = /^[a-z_.:-]*(?:pass|pwd|secret|credential)[a-z_.:-]*\d?$/i;
const TYPE_OR_STATE =
  /^(?:str|string|text|bool|boolean|true|false|null|none|nil|undefined|required|optional|hidden|unknown|disabled|enabled|test|testing|user|username|empty|value|(?:u?int|float|utf|sha|base|bytes|argon|pbkdf|varchar|md|aes|oauth)-?\d+[a-z]*(?:-[a-z]+)?)$/i;
const EXPRESSION = /^[!&*@$]?[a-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[a-z_$])|^[([{<\\=]/i;
const CALL_OR_MEMBER = /^[\w.]+[([](?:.*[)\]],?)?$|^[a-z_]+(?:\.[a-z_]+)+,?$|^=/i;
/** A validation rule, a selector or a format string. */
const ABOUT_A_FIELD = /^[a-z_]+\|[a-z]|^[#.][a-z]+(?:-[a-z]+)*$|^\w*\[[\w-]+=/;
/** `minLength8`, `grammar.token.v2.name` or `ed25519.Ed25519PrivateKey`. */
const NUMBERED_NAME =
  /^[a-z]{2,}(?:[A-Z][a-z]{2,})+\d$|^[a-z]+(?:\.[a-z]+\d?){2,}$|^[a-z]+\d*\.(?:[A-Z][a-z]+\d*)+$/;
const LEDGER_ADDRESS = /^0x[\da-f]{40}$/i;
const CONSTANT = /^[A-Z]+(?:_[A-Z\d]+)+$|^0x[\dA-Fa-f]{1,8}$/;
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

/** `password: "..."`. Labels and messages are quoted too, so not every word counts. */
export function quotedPassword(value: string, match: RegExpExecArray): string | undefined {
  const { name = '' } = match.groups ?? {};
  if (
    VERSION.test(value) ||
    ABOUT_A_FIELD.test(value) ||
    (NAMES_A_PASSWORD.test(value) && /pass|[_.:]/i.test(value))
  )
    return undefined;
  if (/\s/.test(value)) {
    const isPhrase =
      /^[a-z\d]+(?: [a-z\d]+){3,}$/.test(value) && !/\b(?:pass|the|your|is|must|to)/.test(value);
    return isPhrase ? password(value) : undefined;
  }
  const repeatsItsName = textBefore(match).toLowerCase().endsWith(`${value.toLowerCase()}_`);
  if (repeatsItsName || (isOrdinaryWord(value) && /^[a-z]+$/i.test(value))) return undefined;
  const isLabel = /^[A-Z]/.test(value) && /[a-z]$/.test(textBefore(match));
  const isOneWord =
    name === name.toUpperCase() ? /^[a-z]+$/i.test(value) : mayBeWordPassword(value) && !isLabel;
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
    (NUMBERED_NAME.test(value) && sign !== '=') ||
    /\(|=[^=]|,[\w$]+:/.test(value) ||
    (/^\d+$/.test(value) && sign.includes(' ='));
  // Code would go on with a comma or a bracket, and a sentence with more words.
  const word = sign === '=' ? found.replace(/&\w+=.*/, '') : found;
  const standsAlone = sign === '=' || (sign === ': ' && /^[ \t]*(?:[\r\n]|$)/.test(textAfter(match)));
  if (standsAlone && mayBeWordPassword(word)) return password(word);
  const isYamlWord = isCapitals && sign === ': ' && /^[a-z]+$/.test(found);
  const isLikely = value.length >= MIN_BARE_PASSWORD_LENGTH && (isYamlWord || isUnlikeAWord(value));
  return isLikely && !isCode ? password(value) : undefined;
}

/** "My password is ...", which more often goes on with "wrong" or "stored". */
export function spokenPassword(found: string, match: RegExpExecArray): string | undefined {
  const quoted = /^["'`“‘](.+)["'`”’]/.exec(found)?.[1];
  const value = quoted ?? withoutClosingMarks(found.replace(/&(?:quot|lt|amp);.*/, ''));
  if (EXPRESSION.test(value) || (/^[a-z]+$/i.test(value) && isOrdinaryWord(value))) return undefined;
  if (quoted) return password(value);
  const word = value.replace(/[!?*]{1,3}$/, '');
  const endsClause = word !== found || /^(?:[ \t]*(?:[\r\n]|$)| (?:and|but|so|if) )/.test(textAfter(match));
  const isMeasure = /^\d+(?:-\w+|\+)$/.test(value);
  return (isUnlikeAWord(word) && !isMeasure) || (mayBeWordPassword(word) && endsClause)
    ? password(value)
    : undefined;
}

/** Where only the value tells that it is one, as in "use password ...": it must mix letters with more. */
export function evidentPassword(found: string): string | undefined {
  const value = withoutClosingMarks(found);
  const isMixed =
    value.length >= MIN_BARE_PASSWORD_LENGTH &&
    /^[\w!@#$%^&*+]+$/.test(value) &&
    /[a-z]{2}/i.test(value) &&
    /\d/.test(value);
  const isName =
    NAMES_A_PASSWORD.test(value) || NUMBERED_NAME.test(value) || /^[a-z]+(?:_[a-z\d]+)+$/i.test(value);
  return isMixed && !isName ? password(value) : undefined;
}

/** `JWT_SECRET=...`, which people make up as they do a password. */
export function madeUpSecret(value: string): string | undefined {
  return CONSTANT.test(value) ? undefined : password(value);
}

/** A quoted key that may hold any sign, as the keys that web frameworks make do. */
export function quotedKey(value: string, match: RegExpExecArray): string | undefined {
  return /\s/.test(value) ? undefined : token(value, match);
}

export function token(value: string, match: RegExpExecArray): string | undefined {
  const isPossible = value.length >= MIN_TOKEN_LENGTH && !PATH_OR_ADDRESS.test(value);
  const isCode = textAfter(match).startsWith('(') || NUMBERED_NAME.test(value) || LEDGER_ADDRESS.test(value);
  return isPossible && !isCode && looksRandom(value) && !isPlaceholder(value) ? value : undefined;
}

/** The text after a BEGIN line. Without an END line, the key goes as far as its Base64 does. */
export function privateKey(body: string, match: RegExpExecArray): string | undefined {
  const runs = [...body.matchAll(KEY_LINE)].filter((run) => looksRandom(run[0]));
  const [first] = runs;
  const last = runs.at(-1);
  if (!first || !last) return undefined;
  const isClosed = textAfter(match).startsWith('-----END');
  if (isClosed) return body.trim();
  const end = last.index + last[0].length;
  const shortLastLine = /^\s+[A-Za-z\d+/]+={1,2}/.exec(body.slice(end))?.[0] ?? '';
  return body.slice(first.index, end) + shortLastLine;
}

/** The lines before an END line. */
export function endOfPrivateKey(lines: string): string | undefined {
  const first = [...lines.matchAll(KEY_LINE)].find((run) => looksRandom(run[0]));
  return first && lines.slice(first.index).trimEnd();
}

function textBefore({ input, index }: RegExpExecArray): string {
  return input.slice(Math.max(index - CONTEXT_LENGTH, 0), index);
}

function textAfter({ input, index, 0: matched }: RegExpExecArray): string {
  return input.slice(index + matched.length, index + matched.length + CONTEXT_LENGTH);
}

function isUnlikeAWord(value: string): boolean {
  return /\d|[!@#$%^&*+]/.test(value) && /^[!-~]+$/.test(value.replace(/\p{L}/gu, 'a'));
}

function withoutClosingMarks(value: string): string {
  return value.replace(/[.,;:)\]}]{1,4}$/, '');
}
