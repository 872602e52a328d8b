/** `@terminal`: a command with its exit code and the end of its output, or the terminal's selection. */
import type { TerminalSource, TerminalText } from '../../chat/ports/editor-files';
import type { Attached } from '../../chat/ports/workspace';
import { maskSecrets } from '../../core/secrets/secrets';
import { cleanOutput } from '../../core/terminal/output';
import { characterBoundary, excerpt, isBlank, utf8Length } from '../../core/text';

const MAX_BYTES = 24_000;
const MAX_COMMAND_LENGTH = 500;
const LEFT_OUT = '[The start of the output is left out.]';
const NOTHING_TO_READ =
  'Cairn has seen no command in this terminal. It sees those that run after it has started, with shell integration on. Select the text in the terminal, and choose Add Terminal Output to Chat from its context menu.';

export function terminalAttachment(
  source: TerminalSource,
  read: TerminalText | undefined,
  roomBytes: number,
): Attached {
  if (!read) return { kind: 'refused', reason: NOTHING_TO_READ };
  const output = maskSecrets(cleanOutput(read.output));
  if (source === 'selection' && isBlank(output))
    return { kind: 'refused', reason: 'Select some text in the terminal first.' };
  const command = read.command && excerpt(maskSecrets(read.command), MAX_COMMAND_LENGTH);
  const ending = read.isRunning
    ? '[Still running.]'
    : read.exitCode !== undefined && `[Exit code ${read.exitCode}.]`;
  const around = (middle: string[]): string =>
    [command && `$ ${command}`, ...middle, ending].filter(Boolean).join('\n');
  const tail = endOf(output, Math.min(roomBytes, MAX_BYTES) - utf8Length(around([LEFT_OUT])) - 1);
  const text = around([read.isCut || tail.length < output.length ? LEFT_OUT : '', tail]).toWellFormed();
  const name = `@terminal: ${command ? excerpt(command, 40) : 'selection'}`;
  return { kind: 'attachment', attachment: { kind: 'text', name, text }, isExcerpt: !command };
}

/** From the start of a line, unless the last line alone is too long. */
function endOf(text: string, maxBytes: number): string {
  let tail = text;
  for (let excess; (excess = utf8Length(tail) - Math.max(maxBytes, 0)) > 0;)
    tail = tail.slice(characterBoundary(tail, Math.ceil(excess / 3) + 1));
  return tail === text ? text : tail.slice(tail.indexOf('\n') + 1);
}
