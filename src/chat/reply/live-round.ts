/** A round while it streams: its text for the panel at once, and for the journal in fragments. */
import type { Delta } from '../ports/model-server';
import type { Recorder } from '../session/recorder';

/** Well within the second that a crash may cost. */
const FRAGMENT_INTERVAL_MS = 400;

export class LiveRound {
  readonly parts: Delta[] = [];
  private unsaved: Delta[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly recorder: Recorder,
    readonly message: string,
    readonly id: string,
  ) {}

  add(delta: Delta): void {
    extend(this.parts, delta);
    extend(this.unsaved, delta);
    this.timer ??= setTimeout(() => this.save(), FRAGMENT_INTERVAL_MS);
  }

  /** The round's end holds all of its text, so what is unsaved needs no fragment. */
  close(): void {
    clearTimeout(this.timer);
  }

  private save(): void {
    const { message, id: reply } = this;
    void this.recorder.record(
      ...this.unsaved.map((delta) => ({ type: 'fragment' as const, message, reply, ...delta })),
    );
    this.unsaved = [];
    this.timer = undefined;
  }
}

function extend(parts: Delta[], { kind, text }: Delta): void {
  const last = parts.at(-1);
  if (last?.kind === kind) last.text += text;
  else parts.push({ kind, text });
}
