/** What look-ups and notes need of storage. Nothing here opens a conversation. */
import type { Conversation } from '../../core/conversation/conversation';
import type { Note } from '../../core/notes';

export interface ConversationReader {
  /** Every conversation of the workspace, by key, with a version that changes whenever it does. No file is opened. */
  versions(): Promise<Map<string, string>>;
  /** Undefined if it is unknown. */
  versionOf(id: string): Promise<string | undefined>;
  /** A key serves as an id, and two ids of one conversation have one key. */
  keyOf(id: string): string;
  /** Without its images. Undefined if it is unknown or cleared; rejects if it cannot be read. */
  read(id: string): Promise<{ conversation: Conversation; isDamaged: boolean } | undefined>;
}

/** A method that cannot do its work rejects with an Error whose message names the cause for the user. */
export interface NoteStore {
  read(): Promise<Note[]>;
  /** Applies `change` to the notes as they are on the disk now, and gives the result. */
  change(change: (notes: Note[]) => Note[]): Promise<Note[]>;
}
