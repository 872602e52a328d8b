/** What Undo Clear can bring back. It is in memory only, and bounded. */
import type { Note } from '../../core/notes';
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
  private readonly clears: { clear: Clear; characters: number }[] = [];

  /** The newest is kept whatever its size, since the user has just been promised that. */
  push(clear: Clear): void {
    this.clears.push({ clear, characters: charactersOf(clear) });
    const total = (): number => this.clears.reduce((sum, { characters }) => sum + characters, 0);
    while (this.clears.length > MOST_CLEARS || (this.clears.length > 1 && total() > MOST_CHARACTERS))
      this.clears.shift();
  }

  get last(): Clear | undefined {
    return this.clears.at(-1)?.clear;
  }

  pop(): Clear | undefined {
    return this.clears.pop()?.clear;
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
