/**
 * The shapes of secrets, the most specific first. So that a search stays linear, no pattern can fail
 * after an unbounded repeat, unless it starts only at the beginning of a word.
 */
import { barePassword, bareSecret } from './bare-values';
import { MARKED_FORMATS } from './providers';
import {
  ARGUMENT,
  ASSIGNED,
  ASSIGNED_STRING,
  AWS_KEY_ID,
  AWS_SECRET,
  BARE,
  caseless,
  FOREIGN_PASSWORD_LABEL,
  joined,
  LOGIN_CALL,
  LOOSE_PASSWORD_NAME,
  LOOSE_TOKEN_NAME,
  PAIRED,
  PASSWORD_NAME,
  PASSWORD_OPTIONS,
  QUOTED,
  TOKEN,
  TOKEN_NAME,
} from './syntax';
import {
  awsSecret,
  keyOfAnyName,
  endOfPrivateKey,
  evidentPassword,
  password,
  privateKey,
  quotedPassword,
  quotedSecret,
  spokenPassword,
  token,
  unlessPlaceholder,
} from './values';

interface Rule {
  kind: string;
  /** Matches the secret alone, or has it in a group named `value` and the flag `d`. */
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

/** A word may also follow an escaped line break, as in JSON, or the minus of a removed line in a patch. */
function startsAWord({ input, index }: RegExpExecArray): boolean {
  return /(?:^|[^\w-]|\\[nrt]|(?:^|\n)-)$/.test(input.slice(Math.max(index - 2, 0), index));
}

const PRIVATE_KEY = 'a private key';

export const RULES: readonly Rule[] = [
  {
    kind: PRIVATE_KEY,
    pattern: /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?<value>(?:(?!-----)[^]){1,16000})/dg,
    secretIn: privateKey,
  },
  {
    kind: PRIVATE_KEY,
    pattern:
      /-----END [A-Z\d ]{0,20}PRIVATE KEY(?<=(?<value>(?:^[ \t-]{0,20}[A-Za-z\d+/=]{1,80}\r?\n){1,200})[ \t+-]{0,20}-----END [A-Z\d ]{0,20}PRIVATE KEY)/dgm,
    secretIn: endOfPrivateKey,
  },
  // How PKCS #8, PKCS #1, SEC 1 and OpenSSH keys begin, for those that come without their BEGIN line.
  prefixed(
    PRIVATE_KEY,
    /(?:MII[A-Za-z\d+/]{3}IBA(?:DANBg|AK)|MIGHAgEAMBMG|MHcCAQEE|b3BlbnNzaC1rZXktdjE)[A-Za-z\d+/=]{32,}(?:\r?\n[A-Za-z\d+/=]{20,}){0,200}/,
    (value) => value,
  ),
  // A whole PEM file in Base64, as Kubernetes keeps it.
  prefixed(
    PRIVATE_KEY,
    /LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJVkFURS|FQyBQUklWQVRF|PUEVOU1NI)[A-Za-z\d+/=]{40,}/,
  ),
  prefixed(PRIVATE_KEY, /AGE-SECRET-KEY-1[A-Z\d]{58}/),
  prefixed('an Anthropic key', /sk-ant-[a-z]{2,8}\d\d-[\w-]{16,}/),
  prefixed('an Anthropic key', /sk-ant-[\w-]{16,}/, token),
  prefixed('an OpenAI key', /sk-(?:proj|svcacct|admin)-[\w-]{20,}|sk-[A-Za-z\d]{48}\b/, token),
  prefixed('an API key', /sk-[\w-]{24,}|(?:gsk_|xai-|pplx-|r8_)[A-Za-z\d]{32,}/, token),
  prefixed('a GitHub token', /gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/),
  prefixed('a GitLab token', /gl(?:pat|dt|rt|ptt)-[\w-]{20,}(?:\.[a-z\d]{2,9}\b){0,2}/),
  prefixed('an AWS access key', AWS_KEY_ID),
  // The secret has no mark of its own, but stands near its id.
  { kind: 'an AWS secret key', pattern: joined(AWS_KEY_ID, /[^]{1,200}?/, AWS_SECRET), secretIn: awsSecret },
  {
    kind: 'an AWS secret key',
    pattern: new RegExp(`${AWS_KEY_ID.source}(?<=${AWS_SECRET.source}[^]{21,80}?)`, 'dg'),
    secretIn: awsSecret,
  },
  {
    kind: 'an AWS secret key',
    pattern: joined(/Secret Access Key \[[\w*/+]{0,40}\]: /, AWS_SECRET),
    secretIn: awsSecret,
  },
  prefixed('a Google key', /AIza[\w-]{35,}|GOCSPX-[\w-]{28,}|ya29\.[\w-]{30,}/),
  prefixed('a Slack token', /(?:xox[abceoprs]|xoxe\.xox[bp]|xapp)-\d[A-Za-z\d-]{16,}/),
  prefixed('a Stripe key', /[sr]k_(?:live|test|prod)_[A-Za-z\d]{20,}|whsec_[A-Za-z\d+/=]{24,}/),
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
  ...MARKED_FORMATS.map(([kind, ...formats]) =>
    prefixed(kind, new RegExp(formats.map(({ source }) => source).join('|')), token),
  ),
  {
    kind: 'a webhook address',
    pattern:
      /(?:hooks\.slack\.com\/(?:services|triggers|workflows(?:\/\w{1,20})?)\/\w{1,20}|discord(?:app)?\.com\/api\/webhooks|\/IncomingWebhook)\/\w{1,32}\/(?<value>[\w-]{20,})/dg,
    secretIn: unlessPlaceholder,
  },
  {
    kind: 'a password in a URL',
    pattern:
      /:\/\/[^\s:/?#"'`]{0,100}:(?<value>[^\s/"'`]{1,200}(?=@[\w[])|(?!\d{1,5}[/?#]|[$<{[:])[^\s"'`@:]{1,100}(?=@[a-z]))/dg,
    secretIn: password,
  },
  {
    kind: 'a password in a URL',
    pattern: /:(?<=\w:)(?<value>[^\s:"'`]{1,100})(?=@tcp\()/dg,
    secretIn: password,
  },
  {
    kind: 'a token',
    pattern: caseless(
      /(?:\bbearer|authorization["']?\]?[ :=,]{1,4}["'`]?(?:token|api-?key|key|bot|ssws|splunk)) /,
      TOKEN,
    ),
    secretIn: token,
  },
  {
    kind: 'a password',
    pattern: /authorization["']?\]?[ :=,]{1,4}["'`]?basic (?<value>[a-z\d+/]{8,}={0,2})/dgi,
    secretIn: (value) => (/^.[a-z]*$|^[A-Z]+$/.test(value) ? undefined : password(value)),
  },
  { kind: 'a password', pattern: /"auth": ?"(?<value>[A-Za-z\d+/]{16,4096}={0,2})(?=")/dg, secretIn: token },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, ASSIGNED, TOKEN), secretIn: token },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, PAIRED, TOKEN), secretIn: token },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, /(?: is:?)? /, TOKEN), secretIn: token },
  { kind: 'a key or token', pattern: caseless(/\b(?:my|our) key(?: is)?:? /, TOKEN), secretIn: token },
  {
    kind: 'a key or token',
    pattern: caseless(
      /\bjwt\.(?:sign|verify|encode|decode)\((?:\w{1,40}|\{[^{}]{0,200}\}), ?(?=["'])/,
      TOKEN,
    ),
    secretIn: token,
  },
  {
    kind: 'a key or token',
    pattern: caseless(/\bgh secret set \w{1,80} (?:--body|-b)[ =]/, TOKEN),
    secretIn: token,
  },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, ASSIGNED_STRING, QUOTED), secretIn: quotedSecret },
  { kind: 'a key or token', pattern: caseless(TOKEN_NAME, ASSIGNED, BARE), secretIn: bareSecret },
  ...[
    ASSIGNED,
    joined(ASSIGNED_STRING, /(?=["'`])/),
    PAIRED,
    / (?<=(?:--|ENV |set(?:x|env)? (?:-\w{1,8} )?)[\w-]{1,60} )/,
  ].map((link) => ({
    kind: 'a key or token',
    pattern: caseless(LOOSE_TOKEN_NAME, link, TOKEN),
    secretIn: keyOfAnyName,
  })),
  {
    kind: 'a token in a URL',
    pattern: /:\/\/(?<value>\w{20,200})(?=@(?:git|bitbucket|dev\.azure))/dg,
    secretIn: token,
  },
  {
    kind: 'a token in a URL',
    pattern:
      /[?&](?:sig|signature|code(?==[\w-]{40})|x-(?:amz|goog)-signature|key|appid|auth)=(?<value>[\w%+/.~-]{20,2000}={0,2})/dgi,
    secretIn: token,
  },
  {
    kind: 'a session cookie',
    pattern: /cookie: [^\r\n]{0,400}?(?:sess\w{0,8}|sid)=(?<value>[\w%+/.-]{16,4096})/dgi,
    secretIn: token,
  },
  { kind: 'a password', pattern: caseless(PASSWORD_NAME, ASSIGNED_STRING, QUOTED), secretIn: quotedPassword },
  { kind: 'a password', pattern: caseless(PASSWORD_NAME, ASSIGNED, BARE), secretIn: barePassword },
  { kind: 'a password', pattern: caseless(PASSWORD_NAME, PAIRED, ARGUMENT), secretIn: evidentPassword },
  {
    kind: 'a password',
    pattern: caseless(/password(?: to|:\*\*|\*\*:)? /, ARGUMENT),
    secretIn: evidentPassword,
  },
  ...[
    joined(LOOSE_PASSWORD_NAME, /(?:["']?: |=(?<!(?:pass(?:word|wd)|[;_.](?:pwd?|pass))=)| ?= ?(?=["']))/),
    LOGIN_CALL,
    /\becho (?=\S{1,200} \| [^\r\n]{0,200}(?:--password-stdin|sudo -S))/,
  ].map((lead) => ({ kind: 'a password', pattern: caseless(lead, ARGUMENT), secretIn: evidentPassword })),
  {
    kind: 'a password',
    pattern:
      /(?:\bcurl (?:[^\r\n|;&]|\\\r?\n){0,400}?(?:-u|--user)(?<=\s-\S{1,5})[ =])(?<quote>["']?)[\w.@-]{0,100}:(?<value>(?:(?!\k<quote>).){1,200}|[^\s"'`]{1,200})/dg,
    secretIn: password,
  },
  // A sentence in Chinese or Japanese goes on after the value with no space.
  {
    kind: 'a password',
    pattern: caseless(FOREIGN_PASSWORD_LABEL, /["']?(?<value>[!#-&(-~]{1,200})/),
    secretIn: evidentPassword,
  },
  ...PASSWORD_OPTIONS.map((option) => ({
    kind: 'a password',
    pattern: joined(option, ARGUMENT),
    secretIn: password,
  })),
  // A line of PostgreSQL's password file: host, port, database, user and password.
  {
    kind: 'a password',
    pattern: /^[\w.*-]{1,100}:(?:[56]43\d|\*):[\w*-]{1,64}:[\w.@-]{1,64}:(?<value>\S{1,200})\r?$/dgm,
    secretIn: password,
  },
  {
    kind: 'a password',
    pattern: /\becho ["']?[\w.-]{1,40}:(?<value>[^\s"']{1,200})(?=["']? \| (?:sudo )?chpasswd)/dg,
    secretIn: password,
  },
  {
    kind: 'a recovery phrase',
    pattern:
      /(?:mnemonic|(?:seed|recovery)[_ ]?phrase)["']? ?[:=] ?["'`]?(?<value>(?:[a-z]{3,8} ){11,23}[a-z]{3,8})\b/dgi,
    secretIn: unlessPlaceholder,
  },
  { kind: 'a password', pattern: /<password>(?<value>[^\s<]{1,200})(?=<\/)/dgi, secretIn: password },
  {
    kind: 'a password',
    pattern:
      /(?:(?:with|encrypted|login) password|identified(?<=['"`@%]\w{0,40} identified)(?: with \w{1,40})? by) '(?<value>(?:[^\r\n']|''){1,200})(?=')/dgi,
    secretIn: password,
  },
  {
    kind: 'a password',
    pattern:
      /pass(?:word|phrase)(?: (?:for|to|of|on)(?: [\w.@'-]{1,40}){1,4}?)?(?: is| was|['’]s):? (?<value>\S{1,200})/dgi,
    secretIn: spokenPassword,
  },
];
