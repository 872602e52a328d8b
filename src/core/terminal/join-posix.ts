/** Joining the lines of a POSIX shell script into one that means the same. */

/** A quoted or escaped piece, a comment's start, an operator, blanks, a line break, or any other character. */
const TOKEN =
  /\$'(?:\\[^]|[^'\\])*'|'[^']*'|"(?:\\[^]|[^"\\])*"|`(?:\\[^]|[^`\\])*`|\$\{[^}]*\}|\\[^]|<<<|<<|&&|\|[|&]?|[<>]&|[ \t]+|[^]/y;
const OPERATOR = /^(?:&&|\|[|&]?|[;&])$/;
/** As the first word of a command, these are followed by another command, and no semicolon may come between. */
const LEADS_COMMAND = /^(?:if|then|elif|else|while|until|do|\{|!)$/;

/** The line, or what keeps the script from being one. */
export function joinPosix(script: string): { line: string } | { obstacle: string } {
  const isOneLine = !script.includes('\n');
  let [line, word, depth, expectsCommand, inTest] = ['', '', 0, true, false];
  const endWord = (): void => {
    if (word === '') return;
    if (word === '[[' || word === ']]') inTest = word === '[[';
    const opensFunction = word === '{' && /(?:^|[;&|] ?)function \S+ \{$/.test(line);
    expectsCommand = opensFunction || (expectsCommand && LEADS_COMMAND.test(word));
    word = '';
  };
  for (let at = 0; at < script.length;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(script)?.[0] ?? '';
    at += token.length;
    if (token === '\\\n') continue;
    if (token === '#' && word === '') {
      at = script.includes('\n', at) ? script.indexOf('\n', at) : script.length;
    } else if (token === '\n' || /^[ \t]/.test(token)) {
      if (!isOneLine && expectsCommand && word === 'case') return { obstacle: 'a case statement' };
      endWord();
      if (token === '\n' && (depth > 0 || inTest)) return { obstacle: 'a line break inside brackets' };
      if (token === '\n' && !expectsCommand) [line, expectsCommand] = [`${withoutLastSpace(line)};`, true];
      if (line !== '' && withoutLastSpace(line) === line) line += ' ';
    } else if (OPERATOR.test(token) || token === '(' || token === ')') {
      endWord();
      depth += token === '(' ? 1 : token === ')' ? -1 : 0;
      // After "name()" comes the function's body. After "$(...)" the word goes on.
      expectsCommand = token !== ')' || /[\w ]\($/.test(line);
      if (!expectsCommand) word = token;
      line += token;
    } else {
      if (token === '<<' && !/\(\([^)]*$/.test(line)) return { obstacle: 'a here-document' };
      if (/^['"`\\]$/.test(token)) return { obstacle: 'a quote or a backslash that is left open' };
      // Quotes inside a substitution inside quotes are beyond this reader.
      if (/^".*\$\([^)]*"$/s.test(token) && /#|\\\n/.test(script.slice(at)))
        return { obstacle: 'nested quotes' };
      const piece = token.startsWith('"')
        ? token.replace(/\\[^]/g, (pair) => (pair === '\\\n' ? '' : pair))
        : token;
      if (piece.includes('\n')) return { obstacle: 'a line break inside quotes' };
      word += piece;
      line += piece;
    }
  }
  return { line: withoutLastSpace(line).replace(/(?<!\\);$/, '') };
}

/** An escaped space belongs to its word. */
function withoutLastSpace(line: string): string {
  return /(?<!\\)(?:\\\\)* $/.test(line.slice(-20)) ? line.slice(0, -1) : line;
}
