/** What Undo Clear can bring back. It is in memory only, and bounded. */
import type { Note } from '../../core/recall/notes';
import type { ClearedConversation, ConversationRecord } from '../ports/store';

const MOST_CLEARS = 10;
const MOST_CHARACTERS = 32_000_000;

export interface Undoable extends ClearedConversation {
  /** As they were at the Clear, to tell later what has been erased from them since. */
  earlier: ConversationRecord[];
  later: ConversationRecord[];
}

export interface Clear {
  conversations: Undoable[];
  notes: readonly Note[];
}

export class UndoStack {
  /** Oldest first. */
  private readonly kept = new Map<number, { clear: Clear; characters: number }>();
  private count = 0;

  /**
   * Gives the number by which a notification can ask for it. The newest is kept whatever its size, since the
   * user has just been promised that.
   */
  push(clear: Clear, number = ++this.count): number {
    this.kept.set(number, { clear, characters: charactersOf(clear) });
    const total = (): number => [...this.kept.values()].reduce((sum, { characters }) => sum + characters, 0);
    for (const oldest of this.kept.keys())
      if (oldest !== number && (this.kept.size > MOST_CLEARS || total() > MOST_CHARACTERS))
        this.kept.delete(oldest);
    return number;
  }

  get latest(): number | undefined {
    return [...this.kept.keys()].at(-1);
  }

  all(): Clear[] {
    return [...this.kept.values()].map(({ clear }) => clear);
  }

  get(number: number): Clear | undefined {
    return this.kept.get(number)?.clear;
  }

  drop(number: number): void {
    this.kept.delete(number);
  }
}

function charactersOf({ conversations }: Clear): number {
  const records = conversations.flatMap((each) => [each, ...each.earlier, ...each.later]);
  const entries = new Set(records.flatMap((record) => record.entries));
  return lengthOfTexts([...entries, conversations.map(({ draft }) => draft)]);
}

function lengthOfTexts(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((sum: number, each) => sum + lengthOfTexts(each), 0);
}
