/**
 * The shapes of secrets, the most specific first. So that a search stays linear, no pattern can fail
 * after an unbounded repeat, unless it starts only at the beginning of a word.
 */
import {
  barePassword,
  password,
  privateKey,
  quotedPassword,
  spokenPassword,
  token,
  unlessPlaceholder,
} from './values';

export interface Rule {
  kind: string;
  /** Matches the secret alone, or ends with it in a group named `value`. */
  pattern: RegExp;
  /** The part of the value that is secret, if any is. */
  secretIn: (value: string, match: RegExpExecArray) => string | undefined;
}

/** A format that its provider marks with a prefix. A lookbehind for its start would make the search slow. */
function prefixed(kind: string, format: RegExp, secretIn: Rule['secretIn'] = unlessPlaceholder): Rule {
  return {
    kind,
    pattern: new RegExp(format, 'g'),
    secretIn: (value, match) => (startsAWord(match) ? secretIn(value, match) : undefined),
  };
}

/** A word may also follow an escaped line break, as in JSON. */
function startsAWord({ input, index }: RegExpExecArray): boolean {
  return /(?:^|[^\w-]|\\[nrt])$/.test(input.slice(Math.max(index - 2, 0), index));
}

function caseless(...parts: RegExp[]): RegExp {
  return new RegExp(parts.map((part) => part.source).join(''), 'gi');
}

const PASSWORD_NAME = /(?<name>pass(?:word|wd|phrase)|(?<=[_.;])(?:pass|pwd))/;
const TOKEN_NAME =
  /(?:secret|(?<!page_?|next_?|sync_?|continuation_?)token|(?:api|access|secret|private|auth|account|license|master|signing|encryption|subscription|app)[_ -]?key(?:_base)?)/;
/** The end of a quoted name, a type annotation, and the sign. */
const ASSIGNED = /(?:\\?["']\]?)?(?:: ?(?:str|string)(?= ?=))?(?<sign>[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40})/;
const QUOTED = /(?<quote>\\?["'`])(?<value>(?:(?!\k<quote>).){1,200})(?=\k<quote>)/;
const BARE = /(?<value>[^\s"'`;\\]{1,200})/;
const TOKEN = /(?:\\?["'`])?(?<value>[\w+/~-][\w+/.~-]{15,4096}={0,2})/;

export const RULES: readonly Rule[] = [
  {
    kind: 'a private key',
    pattern: /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<value>(?:(?!-----)[^]){1,16000})/g,
    secretIn: privateKey,
  },
  prefixed('a private key', /AGE-SECRET-KEY-1[A-Z\d]{58}/),
  prefixed('an Anthropic key', /sk-ant-[a-z]{2,8}\d\d-[\w-]{16,}/),
  prefixed('an Anthropic key', /sk-ant-[\w-]{16,}/, token),
  prefixed('an OpenAI key', /sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z\d]{48}\b/, token),
  prefixed('an API key', /sk-[\w-]{24,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{32,}/, token),
  prefixed('a GitHub token', /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/),
  prefixed('a GitLab token', /gl(?:pat|dt|rt|ptt)-[\w-]{20,}/),
  prefixed('an AWS access key', /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d+/])/),
  prefixed('a Google key', /AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{30,}/),
  prefixed('a Slack token', /(?:xox[abeprs]|xapp)-\d[A-Za-z\d-]{16,}/),
  prefixed('a Stripe key', /[sr]k_(?:live|test)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d]{24,}/),
  prefixed('an npm token', /npm_[A-Za-z\d]{36,}/),
  prefixed('a PyPI token', /pypi-AgE[\w-]{50,}/),
  prefixed('a Hugging Face token', /hf_[A-Za-z\d]{34,}/),
  prefixed('a SendGrid key', /SG\.[\w-]{22}\.[\w-]{43,}/),
  prefixed('a Docker token', /dckr_pat_[\w-]{24,}/),
  prefixed('a DigitalOcean token', /do[opr]_v1_[a-f\d]{64,}/),
  prefixed('a Shopify token', /shp(?:at|ca|pa|ss)_[a-f\d]{32,}/),
  prefixed('a Vault token', /hv[sb]\.[\w-]{24,}/, token),
  prefixed('a Telegram token', /(?:bot)?\d{8,10}:AA[\w-]{33,}/),
  prefixed('a JSON Web Token', /eyJ(?<![\w-]{2}eyJ)[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{16,}/),
  {
    kind: 'a webhook address',
    pattern:
      /(?:hooks\.slack\.com\/services\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks)\/\w{1,24}\/(?<value>[\w-]{20,})/g,
    secretIn: unlessPlaceholder,
  },
  {
    kind: 'a password in a URL',
    pattern: /:\/\/[^\s:/?#"'`]{0,100}:(?<value>[^\s/"'`]{1,200})(?=@[\w[])/g,
    secretIn: password,
  },
  {
    kind: 'a token',
    pattern: caseless(/(?:\bbearer|authorization["']?\]?[ :=,]{1,4}["'`]?token) /, TOKEN),
    secretIn: token,
  },
  {
    kind: 'a password',
    pattern: /authorization["']?\]?[ :=,]{1,4}["'`]?basic (?<value>[a-z\d+/]{8,}={0,2})/gi,
    secretIn: (value) => (/^.[a-z]*$|^[A-Z]+$/.test(value) ? undefined : password(value)),
  },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, ASSIGNED, TOKEN), secretIn: token },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, / is:? /, TOKEN), secretIn: token },
  { kind: 'a password', pattern: caseless(PASSWORD_NAME, ASSIGNED, QUOTED), secretIn: quotedPassword },
  { kind: 'a password', pattern: caseless(PASSWORD_NAME, ASSIGNED, BARE), secretIn: barePassword },
  { kind: 'a password', pattern: /<password>(?<value>[^\s<]{1,200})(?=<\/)/gi, secretIn: password },
  {
    kind: 'a password',
    pattern: /(?:with password|(?<=['"`@%]\w{0,40} )identified by) '(?<value>[^\s']{1,200})(?=')/gi,
    secretIn: password,
  },
  {
    kind: 'a password',
    pattern:
      /pass(?:word|phrase)(?: (?:for|to|of|on)(?: [\w.@'-]{1,40}){1,4}?)? (?:is|was):? (?<value>\S{1,200})/gi,
    secretIn: spokenPassword,
  },
];
