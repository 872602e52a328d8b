/** The parts that rules are made of: names of secrets, what links a name to its value, and the forms of values. */

export function joined(...parts: RegExp[]): RegExp {
  return new RegExp(parts.map((part) => part.source).join(''), 'dgm');
}

export function caseless(...parts: RegExp[]): RegExp {
  return new RegExp(joined(...parts), 'dgim');
}

export const PASSWORD_NAME = /(?<name>pass(?:word|wd|phrase|code)|(?<=[_.;-])(?:pass|pwd|pw))/;
/** Too short to be sure, or followed by any other word of a name, as in `PASSWORD_ADMIN`. */
export const LOOSE_PASSWORD_NAME =
  /(?:pass(?:word|wd)(?![_.-]?(?:hash|file|path|field|id|name|url|re|pattern|type|enc|alg|min|max|len|char|label))\w{0,20}|\b(?:pw|pwd|pass|psk)|(?:db|user|admin|root|smtp|wifi|store|key)(?:pass|pwd?))/;
/** The label in other languages, and with the colon of Chinese and Japanese. */
export const FOREIGN_PASSWORD_LABEL =
  /(?:password：|(?:passwort|kennwort|wachtwoord|mot de passe|contraseña|senha|пароль|密码|密碼|パスワード|비밀번호) ?[:：=]) ?/;
export const TOKEN_NAME =
  /(?:secret|(?<!page_?|next_?|sync_?|continuation_?)token|(?:api|access|secret|private|auth|account|license|master|signing|encryption|subscription|app)[_ -]?key(?:_?base)?)/;
/** Names that hold a secret only when the value leaves little doubt. */
export const LOOSE_TOKEN_NAME =
  /(?<name>(?:key|secret|token|credential|creds|auth|salt|pepper|bearer|_pat|psk|hmac|_api)\w{0,24}(?!\w)(?:-data)?)/;
/** An ending such as `_PROD` or `Value`. */
const VARIANT =
  /(?:[_.-]?(?:prod|production|staging|test|dev|live|local|old|new|value|base64|b64|v?\d{1,2}))?/;
/** The end of a quoted name or of the call that looks it up, and a type. */
const AFTER_NAME =
  /(?:\\?["'](?:\]|\)(?!:))?|\[\d{0,4}\])?(?:: ?(?:&(?:'static )?|optional\[)?(?:secret)?(?:str|string|bytes)[\]?]?(?= ?=)| string(?= =))?/;
const SIGN = /(?<sign>[ \t]{0,40}(?::=|=>|\?=|:-(?<=\$\{\w{1,80}:-)|[:=])[ \t]{0,40})/;
export const ASSIGNED = joined(VARIANT, AFTER_NAME, SIGN);
/** Before a quoted value also a fallback, a comparison, a line break, a conversion and a string's prefix. */
export const ASSIGNED_STRING = joined(
  VARIANT,
  AFTER_NAME,
  /(?:\s{0,40}(?:\|\|=?|\?\?=?|\?[:=]|:=|=>|<-|[!=]==?|[:=]| or |\.unwrap_or\(|\.orElse\()\s{0,40}|[ \t](?<=(?:define|set|setx|setenv|env|-[a-z]{1,3}) \w{1,80}[ \t])[ \t]{0,40})/,
  /(?:(?:new )?(?:Buffer\.from|String(?:::from)?|Secret(?:Str)?|\[\]byte|Some|ConvertTo-SecureString)[( ])?(?:[bru@]|""(?=")|''(?='))?/,
);
/** A name and its value as two arguments, in XML, in a list of names and values, in a row, or on two lines. */
export const PAIRED = joined(
  VARIANT,
  /(?:["'],\s{0,40}(?:default ?= ?)?(?=["'](?!value["']))|["']\) \{ (?=["'])|\((?=["'])|["']\s{1,40}(?:android:)?value=|["']?>(?<!\(\?P?<\w{1,40}>)(?:<!\[CDATA\[|\s{0,40}<value>)?|<\/key>\s{0,40}<string>|["']?,?[\s+-]{1,40}["']?value["']? ?[:=] ?|" \{[^{}]{0,200}?default {1,20}= |: ?(?:[|>][+-]?)?\r?\n[ +-]{1,40}(?=\S{1,4096}(?<!:)\r?$)|[,\t](?<=^[\w -]{1,60}[,\t])| {1,40}\| {1,40}(?<=^\|[^|\n]{1,80}\| +)`?)/,
);
export const ARGUMENT =
  /["']?(?<value>(?<=")[^"\r\n]{1,400}(?=")|(?<=')[^'\r\n]{1,400}(?=')|[^\s"'`<]{1,400})/;
/** A quote inside it is escaped or doubled. */
export const QUOTED =
  /(?<quote>\\?["'`])(?<value>(?!\k<quote>)(?:(?!\k<quote>)(?:\\.|[^\\\r\n])|\k<quote>{2}(?=\w)){1,1000})(?=\k<quote>)/;
/** Only the start: what surrounds a bare value tells where it ends. */
export const BARE = /(?!\$\{)(?<value>[^\s"'`\\][^\s"'`;&\\]{0,200})/;
export const TOKEN =
  /(?:\\?["'`])?(?<value>(?:\w{1,12}[|:])?[\w+/~-][\w+/.~-]{15,4096}(?:[=:|%!@#$^*]{1,3}[\w+/.~-]{1,4096}){0,40}={0,2})/;
export const AWS_KEY_ID = /(?:AKIA|ASIA|ABIA|ACCA)[A-Z\d]{16}(?![A-Za-z\d+/])/;
export const AWS_SECRET = /(?<![A-Za-z\d+/])(?<value>[A-Za-z\d+/]{40})(?![A-Za-z\d+/=])/;

/** Commands, up to the option after which they take a password. */
export const PASSWORD_OPTIONS = [
  /\b(?:mysql|mysqldump|mysqladmin|mariadb) (?:[^\r\n|;&]{0,200}? )?-p/,
  /\b(?:sshpass|(?:docker|podman|az|oc|helm registry) login(?: [^\r\n|;&]{1,200}?)?) -p ?/,
  /\bmongo(?:sh|dump|restore)? (?:[^\r\n|;&]{0,200}? )?-p (?!-)/,
  /\b(?:sqlcmd|mosquitto_[ps]ub|zip) (?:[^\r\n|;&]{0,200}? )?-P /,
  /\bredis-cli (?:[^\r\n|;&]{0,200}? )?-a /,
  /\bopenssl enc (?:[^\r\n|;&]{0,200}? )?-k /,
  /\bhtpasswd (?:-\w{1,6} ){0,3}?-[a-zA-Z]{0,3}b[a-zA-Z]{0,3} \S{1,200} \S{1,64} /,
  /-(?:pass(?:in|out)?|password) ["']?pass:/,
  /(?:-(?:store|key)pass|^(?:requirepass|masterauth|bindpw|rootpw)|\bConvertTo-SecureString(?: -String)?(?= ["'])) /,
];

/** Calls that take a user's name and then a password. */
export const LOGIN_CALL =
  /(?:\bauth ?= ?|BasicAuth|basic_auth|\.login|Credentials?|getConnection)\((?:[^(),\r\n]{1,200}, ?){1,2}(?=["'][^\r\n,]{1,200}["']\))/;
