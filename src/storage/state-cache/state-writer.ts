/** Decides when workspaceState is written: each update resends all of it, so they are few. */
import { serial } from '../../core/serial';
import { type State, STATE_KEY } from './state-format';

/** Late enough that the request has left, or the reply's end is on the screen, before the editor is kept busy. */
const SOON_MS = 200;
const TYPING_PAUSE_MS = 400;
const RETRY_MS = 2000;

export interface Memento {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

export class StateWriter {
  private readonly exclusively = serial();
  private soon?: NodeJS.Timeout;
  private afterPause?: NodeJS.Timeout;
  private retry?: NodeJS.Timeout;
  private written?: string;

  /** `build` gives undefined when the stored value must be left as it is. */
  constructor(
    private readonly memento: Memento,
    private readonly build: () => Promise<State | undefined>,
  ) {}

  writeSoon(): void {
    this.soon ??= this.writeAfter(SOON_MS);
  }

  writeWhenTypingPauses(): void {
    clearTimeout(this.afterPause);
    this.afterPause = this.writeAfter(TYPING_PAUSE_MS);
  }

  /** Building the state saves what is unsaved, so this keeps trying for conversations that are not shown. */
  writeAgainLater(): void {
    clearTimeout(this.retry);
    this.retry = this.writeAfter(RETRY_MS);
  }

  write(): Promise<void> {
    clearTimeout(this.retry);
    clearTimeout(this.soon);
    clearTimeout(this.afterPause);
    this.soon = undefined;
    return this.exclusively(async () => {
      const state = await this.build();
      const text = JSON.stringify(state);
      if (!state || text === this.written) return;
      await this.memento.update(STATE_KEY, state);
      this.written = text;
    });
  }

  private writeAfter(delay: number): NodeJS.Timeout {
    // The journal is the record, and the next change tries again.
    return setTimeout(() => void this.write().catch(() => undefined), delay).unref();
  }
}
