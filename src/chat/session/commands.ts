/** The commands that the user has started from one conversation, until their output has been sent. */
import type { Attachment } from '../../core/conversation/entries';
import type { RunningCommand, Shell, ShellOrder } from '../ports/shell';
import type { Workspace } from '../ports/workspace';

interface Run {
  id: number;
  running: RunningCommand;
  send: () => Promise<unknown>;
}

export class Commands {
  runs: Run[] = [];
  private count = 0;
  private readonly starting = new Set<string>();

  constructor(
    private readonly shell: Shell,
    private readonly workspace: Pick<Workspace, 'isReadable' | 'attachOutput'>,
    private readonly maxBytes: () => number,
    private readonly changed: () => void,
  ) {}

  get isAllowed(): boolean {
    return this.workspace.isReadable();
  }

  get isBusy(): boolean {
    return this.runs.length + this.starting.size > 0;
  }

  /** Resolves once the command has ended and its output is sent. Gives the reason if it could not be run. */
  async run(
    order: ShellOrder,
    sendOutput: (output: Attachment) => Promise<unknown>,
    { unlessItPasses = false } = {},
  ): Promise<string | undefined> {
    if (!this.isAllowed) return 'Commands are run only in a trusted folder.';
    // A second click, while the terminal is still opening.
    const key = JSON.stringify(order);
    if (this.starting.has(key)) return undefined;
    this.starting.add(key);
    const running = await this.shell.runCommand(order).finally(() => this.starting.delete(key));
    if ('refusal' in running) return running.refusal;
    const send = async (): Promise<void> => {
      const output = this.workspace.attachOutput(running.read(), this.maxBytes());
      if (output.kind === 'attachment') await sendOutput(output.attachment);
    };
    const run = { id: ++this.count, running, send };
    this.runs.push(run);
    this.changed();
    try {
      if ((await running.ranToItsEnd) && !(unlessItPasses && running.read().exitCode === 0)) await send();
    } finally {
      this.runs = this.runs.filter((each) => each !== run);
      this.changed();
    }
    return undefined;
  }

  async answer(id: number, how: 'stop' | 'send'): Promise<void> {
    const run = this.runs.find((each) => each.id === id);
    if (how === 'stop') run?.running.stop();
    else await run?.send();
  }
}
