/** Values without quotes, as config files and shells write them: where one ends, and whether it is only code. */
import {
  CONSTANT,
  EXPRESSION,
  isJumble,
  isShortApiKey,
  isUnlikeAWord,
  MIN_BARE_PASSWORD_LENGTH,
  NAMES_A_PASSWORD,
  NUMBERED_NAME,
  password,
  textBefore,
  token,
  withoutClosingMarks,
} from './values';
import { isOrdinaryWord, mayBeWordPassword } from './words';

const MAX_PASSPHRASE_WORDS = 8;
const MAX_LENGTH = 500;
const MAX_SETTING_LENGTH = 8000;

const CALL_OR_MEMBER = /^[\w.]+[([](?:.*[)\]],?)?$|^[a-z_]+(?:\.[a-z_]+)+,?$|^=/i;
/** What stands before a setting's name on its line: indentation, a list's or a patch's mark, `export`. */
const STARTS_A_SETTING = /(?:^|\n)[ \t+#-]*(?:export |set |ENV )?[\w.-]*$/;
const SENTENCE_WORD =
  /\b(?:an?|and|are|as|be|but|by|for|from|if|in|is|it|must|not|of|on|or|str|string|the|this|to|use|used|when|which|with|your?)\b|password/i;
const CONNECTION_OPTION = /;(?=(?:user|uid|server|host|port|data|initial|encrypt|trust|ssl|persist)[\w ]*=)/i;

interface BareValue {
  /** Up to the first space, or to where the text around it goes on. */
  word: string;
  /** The rest of its line. */
  rest: string;
  /** Its name begins the line, as in a config file. */
  isSetting: boolean;
}

function readBareValue(start: string, match: RegExpExecArray): BareValue {
  const at = match.index + match[0].length - start.length;
  const before = textBefore(match);
  const isSetting = STARTS_A_SETTING.test(before);
  const [line = ''] =
    /^.*/.exec(match.input.slice(at, at + (isSetting ? MAX_SETTING_LENGTH : MAX_LENGTH))) ?? [];
  const ends = [/(?<!\\)\s/, CONNECTION_OPTION];
  if (/\$\{\w*$/.test(before)) ends.push(/\}/);
  if (/; ?[\w ]*$/.test(before)) ends.push(/;(?=[\w ]+=|$)/);
  if (/[?&][\w.-]*$/.test(before) || (!isSetting && !/;[\w ]*$/.test(before))) ends.push(/&(?=[\w.-]+=)/);
  // It may stand in a string or an element, whose end is not part of it.
  if (!isSetting) ends.push(/\\?["'`](?!\w)|\\[nr]|<\//);
  const word = ends.reduce((value, end) => value.split(end, 1)[0] ?? '', line);
  return { word, rest: line.slice(word.length), isSetting };
}

/** In YAML and INI a value has spaces, and ends with its line or at a comment. */
function wholeValue({ word, rest, isSetting }: BareValue, sign: string): string {
  if (!isSetting) return withoutClosingMarks(word);
  const goesOn =
    sign !== '=' &&
    /^ +[\w!@$%^&*]/.test(rest) &&
    !/[,;.]$/.test(word) &&
    !/[:=,]/.test(rest) &&
    !SENTENCE_WORD.test(rest);
  return goesOn ? word + (rest.split(/ [#;(]| {2}/, 1)[0] ?? '').trimEnd() : word.replace(/[,;]$/, '');
}

/** `DB_PASSWORD=...` or `password: ...`, where code would have a variable, a type or a call. */
export function barePassword(start: string, match: RegExpExecArray): string | undefined {
  const { name = '', sign = '' } = match.groups ?? {};
  const bare = readBareValue(start, match);
  if (bare.isSetting && isPassphrase(bare.word + bare.rest))
    return password((bare.word + bare.rest).trimEnd());
  const isSecret = isBarePassword(bare, sign, name === name.toUpperCase());
  return isSecret && password(withoutClosingMarks(bare.word)) ? wholeValue(bare, sign) : undefined;
}

/** Several words that are no sentence: four or more, some with a digit, or a few that are all unlike words. */
function isPassphrase(line: string): boolean {
  const words = line.trimEnd().split(' ');
  const areOdd = words.every((word) => /^[a-z][a-z\d!@$%]{2,}$/i.test(word) && isUnlikeAWord(word));
  if (areOdd && words.length > 1 && words.length <= MAX_PASSPHRASE_WORDS) return true;
  const arePlain =
    words.every((word) => /^[a-z\d][a-z\d!@$%]*$/i.test(word)) && words.filter(isOrdinaryWord).length <= 1;
  const isEnough = /\d/.test(line) ? words.length >= 3 : words.length >= 4 && line === line.toLowerCase();
  return arePlain && isEnough && words.length <= MAX_PASSPHRASE_WORDS && !SENTENCE_WORD.test(line);
}

function isBarePassword({ word, rest, isSetting }: BareValue, sign: string, isCapitals: boolean): boolean {
  const value = withoutClosingMarks(word);
  if (CONSTANT.test(value)) return false;
  if (isCapitals && sign === '=') return !CALL_OR_MEMBER.test(word);
  const endsLine = /^\s*(?:$|#)/.test(rest);
  if (isSetting && endsLine && isJumble(value)) return true;
  // Code would go on with a comma or a bracket, and a sentence with more words.
  if ((sign === '=' || (sign === ': ' && endsLine)) && mayBeWordPassword(word)) return true;
  const isCode =
    EXPRESSION.test(word) ||
    /^[&*][a-z]+$/i.test(value) ||
    NAMES_A_PASSWORD.test(value) ||
    (NUMBERED_NAME.test(value) && sign !== '=') ||
    /\(|=[^=]|[,;][\w$]+:|;.*[{}]/.test(value) ||
    (/^\d+$/.test(value) && sign.includes(' ='));
  const isYamlWord = isCapitals && sign === ': ' && /^[a-z]+$/.test(word);
  return !isCode && value.length >= MIN_BARE_PASSWORD_LENGTH && (isYamlWord || isUnlikeAWord(value));
}

/** `JWT_SECRET=...`, which people make up as they do a password, or a key with any signs in it. */
export function bareSecret(start: string, match: RegExpExecArray): string | undefined {
  const { sign = '' } = match.groups ?? {};
  const bare = readBareValue(start, match);
  const value = withoutClosingMarks(bare.word);
  const isVariable =
    /^SECRET(?:_KEY)?=/.test(match[0]) && value.length >= 8 && isBarePassword(bare, sign, true);
  const isOwnLine = bare.isSetting && /^\s*(?:$|#)/.test(bare.rest);
  const isNamedSecret = /^secret/i.test(match[0]);
  const isSecret =
    isVariable ||
    (isOwnLine && isShortApiKey(bare.word, match)) ||
    (isOwnLine && isJumble(value) && (isNamedSecret || token(value, match))) ||
    (isOwnLine &&
      isNamedSecret &&
      sign === ': ' &&
      /^(?=.*\d)(?=.*[a-z])[\w-]{8,}$/.test(bare.word) &&
      isBarePassword(bare, sign, false));
  return isSecret && password(value) ? wholeValue(bare, sign) : undefined;
}
