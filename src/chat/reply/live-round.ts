/** A round while it streams: its text for the panel at once, and for the journal in fragments. */
import { TagFilter } from '../../core/conversation/tags';
import type { Delta } from '../ports/model-server';
import type { Recorder } from '../recording/recorder';

/** Well within the second that a crash may cost. */
const FRAGMENT_INTERVAL_MS = 400;

export class LiveRound {
  /** What may be shown, which is no part of a tag. */
  readonly parts: Delta[] = [];
  private filter: TagFilter | undefined;
  private readonly unsaved: Delta[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly recorder: Recorder,
    readonly message: string,
    readonly id: string,
  ) {}

  add(delta: Delta): void {
    const text =
      delta.kind === 'text' ? (this.filter ??= new TagFilter()).push(delta.text) : this.filter?.end(true);
    if (text) extend(this.parts, { kind: 'text', text });
    if (delta.kind === 'thinking') {
      this.filter = undefined;
      extend(this.parts, delta);
    }
    extend(this.unsaved, delta);
    this.timer ??= setTimeout(() => void this.save(), FRAGMENT_INTERVAL_MS);
  }

  /** The round's end holds all of its text, so what is unsaved needs no fragment. */
  close(): void {
    clearTimeout(this.timer);
  }

  async save(): Promise<void> {
    const { message, id: reply } = this;
    const fragments = this.unsaved
      .splice(0)
      .map((delta) => ({ type: 'fragment' as const, message, reply, ...delta }));
    this.timer = undefined;
    if (fragments.length > 0) await this.recorder.record(...fragments);
  }
}

function extend(parts: Delta[], { kind, text }: Delta): void {
  const last = parts.at(-1);
  if (last?.kind === kind) last.text += text;
  else parts.push({ kind, text });
}
