/** The question whether the model may search closed conversations. Its reply waits for the answer. */
import { WHOLE_WORKSPACE } from '../../core/conversation/reach';
import type { System } from '../ports/system';
import type { Recorder } from '../recording/recorder';
import type { Access } from './access';

export class Permission {
  private resolve: (() => void) | undefined;
  /** That of the reply which has asked. No reply asks twice. */
  private askedBy: AbortSignal | undefined;

  constructor(
    private readonly access: Access,
    private readonly recorder: Recorder,
    private readonly system: Pick<System, 'now'>,
    private readonly changed: () => void,
  ) {}

  get isAsking(): boolean {
    return this.resolve !== undefined && !this.isGiven;
  }

  get isGiven(): boolean {
    return this.recorder.conversation.reach.isWholeWorkspace(this.access.scope);
  }

  /** Resolves when the user has answered. Stop counts as no. */
  async ask(signal: AbortSignal): Promise<void> {
    if (!this.access.mayAsk || signal.aborted || this.askedBy === signal) return;
    this.askedBy = signal;
    signal.addEventListener('abort', () => this.end());
    await new Promise<void>((resolve) => {
      this.resolve = resolve;
      this.changed();
    });
  }

  async allow(how: 'once' | 'always'): Promise<void> {
    if (!this.isAsking) return;
    if (how === 'always') await this.access.set(this.system.now());
    else await this.recorder.record({ type: 'reach', to: WHOLE_WORKSPACE, on: true, quotes: [] });
    this.end();
  }

  /** Lets the reply go on, with the history as open or as closed as it now is. */
  end(): void {
    if (!this.resolve) return;
    this.resolve();
    this.resolve = undefined;
    this.changed();
  }
}
