/** Splitting a typed command line into commands and words. Enough to recognise a command, never to run one. */

export interface ShellCommand {
  /** Without their quotes, and without redirections. */
  words: string[];
  /** The operator that follows: `&&`, `||`, `|`, `&`, `;`, or nothing at the end. */
  next: string;
}

const TOKEN =
  /(?<comment>#.*)|(?<redirection>[\d&*]?>>?(?:&[\d-]|\s*[^\s;&|]+)|<\s*[^\s;&|]+)|(?<operator>&&|\|\||\|&?|[;&\n])|(?:"[^"]*"|'[^']*'|\\ |[^\s;&|<>()])+/g;

export function splitShellLine(line: string): ShellCommand[] {
  const commands: ShellCommand[] = [];
  let words: string[] = [];
  for (const { 0: token, groups = {} } of line.replace(/\\\r?\n/g, ' ').matchAll(TOKEN)) {
    if (groups.comment || groups.redirection) continue;
    if (!groups.operator) {
      words.push(token.replace(/"([^"]*)"|'([^']*)'|\\( )/g, '$1$2$3'));
    } else if (words.length > 0) {
      commands.push({ words, next: token === '\n' ? ';' : token });
      words = [];
    }
  }
  return words.length > 0 ? [...commands, { words, next: '' }] : commands;
}
