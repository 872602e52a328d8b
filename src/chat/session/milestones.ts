/** Takes commits and test runs to the conversation that the user last wrote in. */
import type { EditorEvent } from '../../core/advice/milestones/events';
import { serial } from '../../core/serial';
import type { Store } from '../ports/store';
import type { Session } from './session';
import type { Sessions } from './sessions';

export class Milestones {
  private readonly inOrder = serial();
  private lastWritten: string | undefined;
  /** People run the tests first and ask second, so what fails when a conversation begins counts in it. */
  private readonly failing = new Map<string, EditorEvent>();

  constructor(
    private readonly sessions: Sessions,
    private readonly store: Pick<Store, 'locate'>,
    /** The conversation to use until the user has written in one. */
    private readonly shown: () => Promise<Session>,
  ) {}

  notice(event: EditorEvent): Promise<void> {
    return this.inOrder(async () => {
      if (event.kind === 'tests' && event.passed) this.failing.delete(event.tests);
      else if (event.kind === 'tests') this.failing.set(event.tests, event);
      const id = (this.lastWritten && (await this.store.locate(this.lastWritten))) ?? (await this.shown()).id;
      await this.sessions.use(id, ({ adviser }) => adviser.notice(event));
    });
  }

  async wroteIn({ id, adviser }: Session): Promise<void> {
    if (id === this.lastWritten) return;
    this.lastWritten = id;
    for (const event of this.failing.values()) await adviser.notice(event);
  }
}
