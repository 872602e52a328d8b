/** Judging the value beside a telling name. Each function gives the part that is secret, or nothing. */
import { isPlaceholder, looksRandom } from './placeholders';
import { isOrdinaryWord, mayBeWordPassword } from './words';

const MIN_PASSWORD_LENGTH = 4;
export const MIN_BARE_PASSWORD_LENGTH = 6;
const MIN_TOKEN_LENGTH = 16;
const MIN_LOOSE_KEY_LENGTH = 20;
const CONTEXT_LENGTH = 40;

const KEY_LINE = /[A-Za-z\d+/]{32,}={0,2}/g;

/** What documentation writes where a password would be. */
const STOCK_PASSWORD =
  /^(?:(?:my|the|db|user|some|test|new|old)[_-]?)?(?:secret[_-]?)?(?:pass(?:word|wd)?|pwd|secret)\d?$/i;
/** A variable, a field or a message's key that is about a password. */
export const NAMES_A_PASSWORD = /^[a-z_.:-]*(?:pass|pwd|secret|credential)[a-z_.:-]*\d?$/i;
const TYPE_OR_STATE =
  /^[*&]?(?:str|string|text|bool|boolean|true|false|null|none|nil|undefined|required|optional|hidden|unknown|disabled|enabled|test|testing|user|username|empty|value|(?:u?int|float|utf|sha|base|bytes|argon|pbkdf|varchar|md|aes|oauth)-?\d+[a-z]*(?:-[a-z]+)?)$/i;
export const EXPRESSION = /^[!&*@$]?[a-z_$][\w$]*(?:[([<]|(?:\??\.|->|::)[a-z_$])|^[([{<\\=]/i;
/** A validation rule, a selector or a format string. */
const ABOUT_A_FIELD = /^[a-z_]+\|[a-z]|^[#.][a-z]+(?:-[a-z]+)*$|^\w*\[[\w-]+=/;
/** `minLength8`, `grammar.token.v2.name` or `ed25519.Ed25519PrivateKey`. */
export const NUMBERED_NAME =
  /^(?:self|this)\.|^[a-z]{2,}(?:[A-Z][a-z]{2,})+\d$|^[a-z]+(?:\.[a-z]+\d?){2,}$|^[a-z]+\d*[a-z]*\.(?:[A-Z][a-z]+\d*)+$|^(?:[A-Z][a-z]{2,})+\.[A-Z_]+$/;
const LEDGER_ADDRESS = /^0x[\da-f]{40}$/i;
export const CONSTANT = /^[A-Z]+(?:_[A-Z\d]+)+$|^0x[\dA-Fa-f]{1,8}$/;
/** Words beside "key" or "token" that make it the name of something public. */
const PUBLIC_BEFORE =
  /(?:pub|public|publishable|site|cache|gpg|pgp|idempotency|primary|foreign|partition|sort|row|object|storage|host|page|next|sync|continuation|websocket|mon|hot|translation)[_ .-]?$/i;
const PUBLIC_AFTER =
  /(?:id|ids|name|hash|digest|sha\d*|print|url|uri|path|file|arn|type|version|address|word|words|or|code|frames?|map)$/i;
/** How public keys begin in Base64. */
const PUBLIC_KEY = /^(?:MFkwEwYH|MCowBQYD|MI[GI]\w{1,4}(?:AN|MA0G)|AAAA[BCE])/;
const VERSION = /^[~^]\d+\./;
const PATH_OR_ADDRESS = /^(?:\.{0,2}\/[\w.-]+\/|\.{1,2}\/|~\/|[a-z]:\\|[a-z]+:\/\/)/i;

export function unlessPlaceholder(value: string): string | undefined {
  return isPlaceholder(value) ? undefined : value;
}

export function password(value: string): string | undefined {
  const standsIn = isPlaceholder(value) || STOCK_PASSWORD.test(value) || TYPE_OR_STATE.test(value);
  const isPossible = value.length >= MIN_PASSWORD_LENGTH && /[a-z\d]/i.test(value);
  return isPossible && !standsIn && !isPathOrAddress(value) ? value : undefined;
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
    const hasMixedWord = /^\w\S*(?: \S+){1,4}$/.test(value) && value.split(' ').some(isJumble);
    return isPhrase || hasMixedWord ? password(value) : undefined;
  }
  const repeatsItsName = textBefore(match).toLowerCase().endsWith(`${value.toLowerCase()}_`);
  if (repeatsItsName || (isOrdinaryWord(value) && /^[a-z]+$/i.test(value))) return undefined;
  const isLabel = /^[A-Z]/.test(value) && /[a-z]$/.test(textBefore(match));
  const isOneWord =
    name === name.toUpperCase() ? /^[a-z]+$/i.test(value) : mayBeWordPassword(value) && !isLabel;
  return isOneWord || isUnlikeAWord(value) ? password(value) : undefined;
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
    (/^[\w!@#$%^&*+]+$/.test(value) || isJumble(value) || (/^[\w-]+$/.test(value) && looksRandom(value))) &&
    /[a-z].*[a-z]/i.test(value) &&
    /\d/.test(value);
  const isName =
    NAMES_A_PASSWORD.test(value) ||
    NUMBERED_NAME.test(value) ||
    /^(?:(?:[A-Z][a-z]+){3,}V\d|[a-z]+\d?(?:_[a-z\d]+)+|[A-Z]+(?:_[A-Z\d]+)+)$/.test(value);
  return isMixed && !isName ? password(value) : undefined;
}

/** A quoted key may hold any sign, as those that web frameworks make do, or be made up like a password. */
export function quotedSecret(value: string, match: RegExpExecArray): string | undefined {
  if (/\s/.test(value)) return undefined;
  if (isShortApiKey(value, match)) return value;
  if (!/^secret/i.test(match[0])) return /^[^()<>{}[\]\\]+$/.test(value) ? token(value, match) : undefined;
  const isMadeUp =
    match[0].startsWith('SECRET') && /^[a-z\d-]{8,}$/.test(value) && !/^[a-z-]*secret/.test(value);
  return token(value, match) ?? (isMadeUp ? password(value) : evidentPassword(value) && value);
}

/** Some services give out keys that are too short to pass for a token under any vaguer name. */
export function isShortApiKey(value: string, match: RegExpExecArray): boolean {
  const isShaped = /^api/i.test(match[0]) && /^(?=.*\d)[A-Za-z\d]{10,15}$/.test(value);
  return isShaped && looksRandom(value) && !isPlaceholder(value);
}

/** `STRIPE_KEY = "..."`. Maps, caches and translations have keys too, so the value must be plainly random. */
export function keyOfAnyName(value: string, match: RegExpExecArray): string | undefined {
  const { name = '' } = match.groups ?? {};
  const before = textBefore(match);
  if (PUBLIC_BEFORE.test(before) || PUBLIC_AFTER.test(name) || PUBLIC_KEY.test(value)) return undefined;
  // A bare `key` is most often that of a list's item, which is a hash or a UUID.
  const isBare = /^keys?$/.test(name) && !/[\w.-]$/.test(before);
  if (isBare && !/^(?=.*[a-z])(?=.*[A-Z])[A-Za-z\d+/=_-]+$/.test(value)) return undefined;
  const hasRandomRun = value.match(/[A-Za-z\d+/]{12,}/g)?.some(looksRandom);
  return value.length >= MIN_LOOSE_KEY_LENGTH && hasRandomRun ? token(value, match) : undefined;
}

/** Forty characters of Base64 that are not a commit's hash. */
export function awsSecret(value: string): string | undefined {
  return /[A-Z]/.test(value) && /[a-z]/.test(value) ? unlessPlaceholder(value) : undefined;
}

export function token(value: string, match: RegExpExecArray): string | undefined {
  const isPossible = value.length >= MIN_TOKEN_LENGTH && !isPathOrAddress(value);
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

export function textBefore({ input, index }: RegExpExecArray): string {
  return input.slice(Math.max(index - CONTEXT_LENGTH, 0), index);
}

export function textAfter({ input, index, 0: matched }: RegExpExecArray): string {
  return input.slice(index + matched.length, index + matched.length + CONTEXT_LENGTH);
}

export function isUnlikeAWord(value: string): boolean {
  return /\d|[!@#$%^&*+]/.test(value) && /^[!-~]+$/.test(value.replace(/\p{L}/gu, 'a'));
}

/** Letters, digits and a sign that no name, path or call has there. */
export function isJumble(value: string): boolean {
  return (
    /^[!-~]{8,}$/.test(value) &&
    /[a-z]/i.test(value) &&
    /\d/.test(value) &&
    /\w[!@#%^&~;]|[!@#%^~]\w/.test(value) &&
    !/&&|!=|^[#@!&]\w[\w.-]*$|[)\]][;!]$|^[\w.]+;$|%[sdvq]\b/.test(value)
  );
}

/** Base64 may begin with a slash, and have more. */
function isPathOrAddress(value: string): boolean {
  return PATH_OR_ADDRESS.test(value) && !(/^[A-Za-z\d+/=]{24,}$/.test(value) && looksRandom(value));
}

export function withoutClosingMarks(value: string): string {
  return value.replace(/[.,;:)\]}]{1,4}$/, '');
}
