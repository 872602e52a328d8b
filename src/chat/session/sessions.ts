/** The open conversations. Each stays open while something uses it or its reply runs, and no longer. */
import { Session, type SessionEvents, type SessionNeeds } from './session';

interface Held {
  opening: Promise<Session>;
  session?: Session;
  users: number;
}

export class Sessions {
  private readonly byId = new Map<string, Held>();
  private readonly listeners = new Set<Partial<SessionEvents>>();
  private readonly closing = new Set<Promise<void>>();

  constructor(private readonly needs: SessionNeeds) {}

  listen(listener: Partial<SessionEvents>): void {
    this.listeners.add(listener);
  }

  all(): Session[] {
    return [...this.byId.values()].flatMap(({ session }) => session ?? []);
  }

  /** Keeps the conversation open until `release` is called, once. Callers get it in the order of their calls. */
  retain(id: string): { opening: Promise<Session>; release: () => void } {
    const held = this.byId.get(id) ?? this.open(id);
    held.users++;
    const release = (): void => {
      held.users--;
      this.closeIfIdle(id);
    };
    return { opening: held.opening, release };
  }

  async use<Result>(id: string, work: (session: Session) => Result | Promise<Result>): Promise<Result> {
    const { opening, release } = this.retain(id);
    try {
      return await work(await opening);
    } finally {
      release();
    }
  }

  /** Stops every reply, and resolves when their ends are recorded. */
  async dispose(): Promise<void> {
    const held = [...this.byId.values()];
    this.byId.clear();
    await Promise.all([...this.closing, ...held.map(async ({ opening }) => (await opening).close())]);
  }

  private open(id: string): Held {
    const events: SessionEvents = {
      onChange: (session) => {
        for (const listener of this.listeners) listener.onChange?.(session);
        this.closeIfIdle(id);
      },
      onOtherReplaced: (session) => {
        for (const listener of this.listeners) listener.onOtherReplaced?.(session);
      },
    };
    const held: Held = {
      users: 0,
      opening: Session.open(id, this.needs, events).then((session) => (held.session = session)),
    };
    this.byId.set(id, held);
    return held;
  }

  private closeIfIdle(id: string): void {
    const held = this.byId.get(id);
    if (!held || held.users > 0 || held.session?.isWorking || held.session?.commands.isBusy) return;
    this.byId.delete(id);
    const closed: Promise<void> = held.opening
      .then((session) => session.close())
      .catch(this.needs.report)
      .finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}
