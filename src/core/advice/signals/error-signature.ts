/** What stays the same when an error comes back: its words, without numbers, paths and addresses. */

/** The middle of a long paste is passed over. */
const EDGE = 4000;
const LONGEST_LINE = 400;
const SIGNATURE_WORDS = 16;
const MOST_SIGNATURES = 20;

const ERROR_STARTS = [
  /\b[A-Z]\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)/,
  /\b(?:error|fatal|panic|exception)(?:\[\w+\]| [A-Z]+\d+)?: (?=\S)|\berror (?= ?[A-Z]+\d+)/i,
  /\b(?:ERROR|FATAL|FAIL(?:ED)?|ERR!|E(?:NOENT|ACCES|PERM|CONN[A-Z]+|ADDRINUSE|TIMEDOUT|RESOLVE))(?![\w=])/,
  /(?<!\p{L})(?:fehler|erreur|errore?|erro|fout|błąd|hata|ошибка)(?: [A-Z]*\d+)? ?: |(?:错误|錯誤|エラー|오류)[:：]/iu,
];
/** Errors that have no label. The whole line is their message. */
const UNLABELLED = new RegExp(
  `\\b(?:${[
    'segmentation fault|undefined reference|panicked at|unexpected token|has no attribute|no (?:such \\w+|module named)',
    '(?:permission|access) denied|connection (?:refused|reset)|not (?:found|permitted|allowed)|does not exist',
    'is not (?:defined|a function|assignable|recognized)|(?:failed|unable) to \\w+|(?:cannot|could not) \\w+|error \\w+ing',
  ].join('|')})`,
  'i',
);
/** People use those words too, but in a sentence of their own. */
const SPOKEN = /\b(?:i|we|my|it|that|this|still|please|when)\b[^:'"`]*$/i;
/** Source code that handles errors. */
const CODE =
  /\b(?:throw|raise|catch|except|class|extends|throws|import|return|new|if|def)\b[ (]*[\w.]*$|(?:\.(?:error|log|Errorf|warn|exception)|print\w*)\(|^\s*(?:\/\/|#|\*)/;
const CODE_ENDING = /(?:[,;]|\) ?\{)$|\berror\??: (?:string|any|unknown|Error|null|true|false)$/;
/** Lines that tools print after any error at all. */
const BOILERPLATE =
  /exit(?:ed with)? (?:code|status)|non-zero|complete log|could not compile|aborting due|(?:build|command|compilation|tests?) failed|failed to compile|(?:ERR!|error) (?:code|errno|syscall|path|command)\b|lifecycle|\*\*\* \[/i;

/** A compiler's or linter's finding, after its place. */
const DIAGNOSTIC = /^\S+\.\w+:\d+:\d+:? (?!warning|note|info)(?=\S+ \S)/;
/** A warning, or what the user quotes the program as saying. */
const LESSER =
  /^\s*(?:\w*warning|warn)\b:? (.+)|\b(?:says|saying|shows|showing|prints|getting):? ["“]([^"”]+)["”]/i;

/** Warnings count only where there is no error, since the same ones come along with any error. */
export function errorSignatures(message: string): Set<string> {
  const edges = message.length > 2 * EDGE ? `${message.slice(0, EDGE)}\n${message.slice(-EDGE)}` : message;
  const lines = edges.split('\n').map((line) => line.slice(0, LONGEST_LINE).trimEnd());
  const errors = signaturesOf(lines.map(errorIn));
  return errors.size > 0 ? errors : signaturesOf(lines.map((line) => LESSER.exec(line)?.slice(1).join('')));
}

function signaturesOf(messages: (string | undefined)[]): Set<string> {
  const signatures = messages.flatMap((message = '') => {
    const words = message.split(/\s+/).flatMap(stableWords);
    const isTelling = words.length > 1 || /\w(?:error|exception)$/.test(words[0] ?? '');
    return isTelling ? words.slice(0, SIGNATURE_WORDS).join(' ') : [];
  });
  return new Set([...new Set(signatures)].slice(0, MOST_SIGNATURES));
}

/** Whether most of the errors now are old ones, and not just the last few of many that were fixed. */
export function areSameErrors(earlier: ReadonlySet<string>, now: ReadonlySet<string>): boolean {
  const shared = [...now].filter((one) => [...earlier].some((other) => isSameSignature(one, other))).length;
  return shared > 0 && shared * 2 >= now.size && shared * 2 >= earlier.size;
}

/** An error quoted in a sentence may run on into the user's own words. */
function isSameSignature(one: string, other: string): boolean {
  const [shorter, longer] = one.length <= other.length ? [one, other] : [other, one];
  return shorter === longer || (shorter.split(' ').length >= 4 && ` ${longer} `.includes(` ${shorter} `));
}

function errorIn(line: string): string | undefined {
  // "I get this error: TypeError: ..." has two labels, and the error begins at the more exact one.
  const labelAt = ERROR_STARTS.map((pattern) => line.search(pattern)).find((index) => index >= 0);
  const start = labelAt ?? DIAGNOSTIC.exec(line)?.[0].length ?? unlabelledStart(line);
  if (start === undefined || CODE.test(line.slice(0, start || undefined)) || CODE_ENDING.test(line))
    return undefined;
  const message = line.slice(start).replace(/^error: /i, '');
  return BOILERPLATE.test(message) ? undefined : message;
}

function unlabelledStart(line: string): number | undefined {
  const match = UNLABELLED.exec(line);
  return match && !SPOKEN.test(line.slice(0, match.index)) ? 0 : undefined;
}

function stableWords(token: string, index: number, tokens: string[]): string[] {
  const previous = tokens[index - 1] ?? '';
  // Which module is missing, which test failed and which status came back are what the error is about.
  if (
    /^(?:module|resolve|FAIL)$/.test(previous) ||
    (/^(?:status|code|HTTP)/i.test(previous) && /^[45]\d\d\b/.test(token))
  ) {
    return [token.replace(/\W/g, '').toLowerCase()];
  }
  const name = token.split('::').at(-1) ?? '';
  if (/[\\/]|\.\w+:\d|^\W*(?:0x[\da-f]+|(?=\w*\d)[\da-f-]{6,})\W*$/i.test(name)) return [];
  return name.toLowerCase().match(/[\p{L}_]+/gu) ?? [];
}
