/** `@terminal`: a command with its exit code and its output, or the terminal's selection. */
import type { TerminalSource, TerminalText } from '../../chat/ports/editor-files';
import type { Attached } from '../../chat/ports/workspace';
import { maskSecrets } from '../../core/secrets/secrets';
import { condense } from '../../core/terminal/condense';
import { cleanOutput } from '../../core/terminal/output';
import { excerpt, isBlank, utf8Length } from '../../core/text';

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
  const kept = condense(output, Math.min(roomBytes, MAX_BYTES) - utf8Length(around([LEFT_OUT])) - 1);
  const text = around([read.isCut ? LEFT_OUT : '', kept]).toWellFormed();
  const name = `@terminal: ${command ? excerpt(command, 40) : 'selection'}`;
  const condensed = read.isCut || kept !== output;
  return {
    kind: 'attachment',
    attachment: { kind: 'text', name, text, ...(condensed && { condensed }) },
    isExcerpt: !command,
  };
}
