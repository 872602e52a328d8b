/** Telling what a person typed from what Claude Code wrote in their name. SpecStory records the same text. */

const TAGS =
  'system-reminder|ide_[a-z_]+|command-(?:name|message|args|contents)|local-command-[a-z]+|' +
  'bash-(?:input|stdout|stderr|notification)|task-notification|teammate-message|[a-z-]+-hook|user-memory-input';
const OPENING_TAG = new RegExp(`^<(${TAGS})(?: [^>\\n]*)?>`, 'm');
const NOTICE =
  /^(?:\[Request interrupted by user[^\]\n]*\]$|\[Image: (?:source|original)|Caveat: The messages below were generated|Base directory for this skill:|Stop hook feedback:)/;

export function isCompactionSummary(text: string): boolean {
  return text.startsWith('This session is being continued from a previous conversation');
}

/** Only a closed tag that opens a line is Claude Code's: people also write about these tags. */
export function typedText(text: string): string {
  let typed = '';
  let rest = text;
  for (let match = OPENING_TAG.exec(rest); match; match = OPENING_TAG.exec(rest)) {
    const closingTag = `</${match[1]}>`;
    const end = rest.indexOf(closingTag, match.index);
    if (end < 0) break;
    typed += rest.slice(0, match.index);
    rest = rest.slice(end + closingTag.length).trimStart();
    // What follows a notification only tells the model where to look.
    if (match[1]?.endsWith('-notification') && typed === '') rest = '';
  }
  typed = (typed + rest).trim();
  return NOTICE.test(typed) || isCompactionSummary(typed) ? '' : typed;
}

/** "/review main" or "! ls", if the text records such a command. */
export function commandIn(text: string): string {
  if (!/^\s*<(?:command-|bash-input)/.test(text)) return '';
  const inside = (tag: string): string => text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? '';
  const shell = inside('bash-input');
  return shell ? `! ${shell}` : `${inside('command-name')} ${inside('command-args')}`.trim();
}
