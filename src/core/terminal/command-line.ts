/**
 * A shell block as text to type into a terminal. A line break would run it and a tab would complete it, and no
 * shell is certain to take a paste in brackets, so the text is always one line without control characters.
 */
import { isBlank } from '../text';
import { joinPosix } from './join-posix';
import { type ShellFamily, shellFamilyOf } from './shells';

export type CommandLine = { ok: true; text: string } | { ok: false; reason: string };

/** Controls, line separators, and characters that hide or reorder what the user reads before pressing Enter. */
const UNSAFE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\u200b\u2060\ufeff]/u;
const PROMPT =
  /^\s*(?:(?:\([\w.-]+\) )?(?:[\w.-]+@[\w.-]+(?::[^\s$#]*)?[$#]|[$%❯])(?: |$)|PS(?: [^>]*)?> ?|[A-Z]:\\[^>]*> ?)/;
const GOES_ON = /(?:[\\`^|]|&&)\s*$/;

/**
 * `language` is the block's. `shell` is the terminal's, as `Terminal.state.shell` names it, if it is known.
 * Send the text without a line break.
 */
export function commandLineFor(code: string, language: string, shell?: string): CommandLine {
  const lines = withoutPrompts(code.split(/\r?\n/));
  const script = lines.join('\n').replace(/^\s+|\n\s*$/g, '');
  if (script.startsWith('> '))
    return refusal('The block begins with ">", which may be a prompt or may empty a file.');
  const written = shellFamilyOf(language) ?? 'posix';
  const family = shell === undefined ? written : shellFamilyOf(shell);
  const joined = written === 'posix' ? joinPosix(script) : joinSimple(script, written);
  if ('obstacle' in joined) {
    return refusal(
      `The block has ${joined.obstacle}, so it cannot be put on one line, and a line break would run it.`,
    );
  }
  if (isBlank(joined.line)) return refusal('The block has no command.');
  const unsafe = UNSAFE.exec(joined.line)?.[0].codePointAt(0);
  if (unsafe !== undefined) {
    const name =
      unsafe === 9 ? 'a tab' : `the hidden character U+${unsafe.toString(16).toUpperCase().padStart(4, '0')}`;
    return refusal(`The block has ${name}, which is not safe to type into a terminal.`);
  }
  // A semicolon parts commands in PowerShell too, but in cmd it would make one command the argument of another.
  const isJoined = script.includes('\n') && joined.line.includes(written === 'cmd' ? '&' : ';');
  if (isJoined && family !== written && (family === undefined || family === 'cmd' || written === 'cmd')) {
    return refusal("The block has several commands, and is written for another shell than the terminal's.");
  }
  return { ok: true, text: joined.line };
}

function refusal(cause: string): CommandLine {
  return { ok: false, reason: `${cause} Copy it instead.` };
}

/** In a block that begins with a prompt, a line without one is output, unless the command above goes on. */
function withoutPrompts(lines: string[]): string[] {
  const first = lines.find((line) => !isBlank(line) && !line.trimStart().startsWith('#')) ?? '';
  if (!PROMPT.test(first)) return lines;
  const commands: string[] = [];
  let isInCommand = false;
  for (const line of lines) {
    const above = commands.at(-1) ?? '';
    const opensBody = /(?:\b(?:do|then|else)|[{(])\s*$/.test(above);
    const isInBody: boolean = isInCommand && (opensBody || GOES_ON.test(above) || isInCompound(commands));
    isInCommand = isInBody || PROMPT.test(line);
    if (isInCommand) commands.push(line.replace(PROMPT.test(line) ? PROMPT : /^>>?(?: |$)/, ''));
  }
  return commands;
}

/** Whether a loop or a condition has begun in the lines and not ended. */
function isInCompound(lines: string[]): boolean {
  const count = (pattern: RegExp): number => lines.join('\n').match(pattern)?.length ?? 0;
  return count(/(?:^|;)\s*(?:for|while|until|if) |\{\s*$/gm) > count(/(?:^|;)\s*(?:(?:done|fi)\b|\})/gm);
}

/** PowerShell and cmd: only commands that are whole on their line, or plainly continued. */
function joinSimple(
  script: string,
  family: Exclude<ShellFamily, 'posix'>,
): { line: string } | { obstacle: string } {
  const isCmd = family === 'cmd';
  const commands = script
    .replace(isCmd ? /^[ \t]*(?:rem\b|::).*$/gim : /^[ \t]*#(?!>).*$/gm, '')
    .replace(isCmd ? / \^\n[ \t]*/g : / `\n[ \t]*|(?<=\||&&)[ \t]*\n[ \t]*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  if (!script.includes('\n')) return { line: commands.join('') };
  const whole: string[] = [];
  for (const command of commands) {
    const masked = command.replace(isCmd ? /"[^"]*"/g : /"(?:`.|[^"`])*"|'[^']*'/g, (text) =>
      '_'.repeat(text.length),
    );
    const end = isCmd ? undefined : /\s+#/.exec(masked)?.index;
    const bare = masked.slice(0, end);
    const isBalanced = bare.split(/[({[]/).length === bare.split(/[)}\]]/).length;
    const isOpen = isCmd
      ? /"|[\^|&]$/
      : /["'\u2018-\u201e]|<#|;#|--%|[`,=+]$|^(?:[|{]|(?:else|elseif|catch|finally)\b)/i;
    if (!isBalanced || isOpen.test(bare)) return { obstacle: 'a statement of several lines' };
    // In cmd these take in the rest of the line, and variables are read before any of it runs.
    if (isCmd && commands.length > 1 && /^@?(?:if|for|goto)\b|^:|%/i.test(command)) {
      return { obstacle: 'a condition, a loop or a variable' };
    }
    whole.push(command.slice(0, end));
  }
  // A space before the ampersand would become part of the value that "set" gives.
  return { line: whole.join(isCmd ? '& ' : '; ') };
}
