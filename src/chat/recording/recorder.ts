/** Writes to the open conversation, giving each entry its id and time. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Entry, Unstamped } from '../../core/conversation/entries';
import type { OpenConversation } from '../ports/store';
import type { System } from '../ports/system';

/** An entry that brings its own id is recorded once, however many windows record it. */
export type NewEntry = Unstamped & { id?: string };

export class Recorder {
  constructor(
    readonly stored: OpenConversation,
    private readonly system: System,
  ) {}

  /** Ask anew after every wait: an erasure replaces it. */
  get conversation(): Conversation {
    return this.stored.conversation;
  }

  record(...entries: NewEntry[]): Promise<void> {
    return this.stored.append(entries.map((entry) => stamp(entry, this.system)));
  }
}

export function stamp(entry: NewEntry, system: System): Entry {
  return { ...entry, id: entry.id ?? system.newId(), at: system.now() };
}
