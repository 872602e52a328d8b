/** What the panel says while a reply waits: for a retry, or for a model that is slow to begin. */

/** A wait is shown from here on. */
const PATIENCE_MS = 10_000;
const TICK_MS = 500;

export class Waiting {
  private since: number | undefined;
  private retry: { cause: string; count: string; dueAt: number } | undefined;
  private ticking: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly now: () => number,
    private readonly changed: () => void,
  ) {}

  get text(): string | undefined {
    const { retry, since } = this;
    const left = retry ? Math.ceil((retry.dueAt - this.now()) / 1000) : 0;
    if (retry && left > 0) return `${retry.cause} Retrying in ${left} s (${retry.count}).`;
    const waited = since === undefined ? 0 : this.now() - since;
    // In coarse steps, since a screen reader reads each change.
    if (waited >= PATIENCE_MS)
      return `Waiting for the model to begin${waited < 60_000 ? '' : ` (${Math.floor(waited / 60_000)} min)`}. A local model can take minutes. Stop ends the wait.`;
    return retry && `Retrying (${retry.count}).`;
  }

  forModel(): void {
    if (this.retry) this.retry.dueAt = 0;
    this.since = this.now();
    this.tick();
  }

  forRetry(cause: string, count: string, ms: number): void {
    this.since = undefined;
    this.retry = { cause, count, dueAt: this.now() + ms };
    this.tick();
  }

  end(): void {
    clearInterval(this.ticking);
    this.since = this.retry = this.ticking = undefined;
  }

  private tick(): void {
    this.ticking ??= setInterval(() => this.text && this.changed(), TICK_MS);
    this.changed();
  }
}
