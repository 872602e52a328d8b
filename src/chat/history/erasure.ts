/** Clear, Undo Clear, Delete and expiry: everything that erases. */
import type { Chat } from '../chat';
import { Composer } from '../composer';
import type { ConversationRecord, Draft } from '../ports/store';

const DAY_MS = 86_400_000;

interface Cleared {
  records: ConversationRecord[];
  /** The conversation that was open at the time. */
  shown: string;
  /** Those that had never been on disk, and must not get there now. */
  memoryOnly: Set<string>;
  drafts: Map<string, Draft | undefined>;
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
      const { store } = this.chat.services;
      const listed = ids === 'all' ? (await store.list()).map(({ id }) => id) : ids;
      const drafts = new Map(listed.map((id) => [id, store.draft(id)]));
      const records = await store.clear(ids, { keep: true });
      if (canUndo && records.length > 0)
        this.undoable.push({ records, shown: thread.id, memoryOnly, drafts });
      if (takesShown) await this.chat.switchTo();
      return records.length;
    });
  }

  /** Brings back what the last Clear took, and gives the number of conversations. */
  undoClear(): Promise<number> {
    return this.chat.inTurn(async () => {
      const cleared = this.undoable.at(-1);
      if (!cleared) return 0;
      let shown: string | undefined;
      for (const record of cleared.records) {
        const isMemoryOnly = cleared.memoryOnly.has(record.id);
        const { id } = await this.chat.adopt(record, !isMemoryOnly);
        const draft = cleared.drafts.get(record.id);
        if (draft) new Composer(this.chat.services, id, () => isMemoryOnly).update(draft);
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
  deleteMessage(conversation: string, id: string): Promise<void> {
    return this.chat.inTurn(async (thread) => {
      await thread.queue.stopReplyTo(id);
      await this.chat.services.store.erase(conversation, [id]);
    });
  }
}
