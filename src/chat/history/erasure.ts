/** Clear, Undo Clear, Delete and expiry: everything that erases. */
import type { Chat } from '../chat';
import type { ConversationRecord } from '../ports/store';

const DAY_MS = 86_400_000;

interface Cleared {
  records: ConversationRecord[];
  /** The conversation that was open at the time. */
  shown: string;
  /** Those that had never been on disk, and must not get there now. */
  memoryOnly: Set<string>;
}

export class Erasure {
  /** In memory only, newest last. */
  private readonly undoable: Cleared[] = [];

  constructor(private readonly chat: Chat) {}

  /** Gives the number of conversations that went. */
  clear(scope: string[] | 'current' | 'all', { canUndo }: { canUndo: boolean }): Promise<number> {
    return this.chat.inTurn(async (thread) => {
      const ids = scope === 'current' ? [thread.id] : scope;
      const takesShown = ids === 'all' || ids.includes(thread.id);
      const memoryOnly = new Set(this.chat.memoryOnlyIds);
      if (takesShown) {
        thread.handoff.interrupt();
        await thread.queue.stop();
      }
      const records = await this.chat.services.store.clear(ids, { keep: true });
      const held = records.filter(({ entries }) => entries.length > 0);
      if (canUndo && held.length > 0) this.undoable.push({ records: held, shown: thread.id, memoryOnly });
      if (takesShown) await this.chat.switchTo();
      return held.length;
    });
  }

  /** Brings back what the last Clear took, and gives the number of conversations. */
  undoClear(): Promise<number> {
    return this.chat.inTurn(async () => {
      const cleared = this.undoable.at(-1);
      if (!cleared) return 0;
      let shown: string | undefined;
      for (const record of cleared.records) {
        const { id } = await this.chat.adopt(record, !cleared.memoryOnly.has(record.id));
        if (record.id === cleared.shown) shown = id;
      }
      this.undoable.pop();
      if (shown) await this.chat.switchTo(shown);
      return cleared.records.length;
    });
  }

  /** Clears the conversations that have been idle for longer than `cairn.history.keepDays`. */
  async expire(): Promise<number> {
    const { store, editor, system } = this.chat.services;
    const days = editor.settings()['history.keepDays'];
    if (days === 0) return 0;
    const idle = (await store.list()).filter(({ activeAt }) => system.now() - activeAt > days * DAY_MS);
    // The Settings editor saves "1" on the way to "100", so this can be undone like any Clear.
    return idle.length === 0
      ? 0
      : this.clear(
          idle.map(({ id }) => id),
          { canUndo: true },
        );
  }

  /** Erases an exchange, a carried pin, a note or a brief, and the copies that handoffs made of it. */
  deleteMessage(id: string): Promise<void> {
    return this.chat.inTurn(async (thread) => {
      if (thread.queue.run?.message === id) await thread.queue.stop();
      await this.chat.services.store.erase(thread.id, [id]);
    });
  }
}
